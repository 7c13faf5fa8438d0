import type { ChatInput } from '../../base/chat.ts';
import type { Finding } from '../../base/findings.ts';
import { distinct } from '../../base/lists.ts';
import type { Subject, SubjectIdentity } from '../../base/rig.ts';
import { lacking } from '../chat/faults.ts';
import { unsentSettings } from './request.ts';

export function identityFindings(
  subject: Subject,
  identity: SubjectIdentity,
  samples: readonly ChatInput[],
): Finding[] {
  const findings = [unpinned(subject, identity, samples)];
  const takesTools = identity.details.capabilities?.includes('tools') ?? true;
  if (!takesTools && samples.some(({ tools }) => tools?.length))
    findings.push({
      ...lacking('tools', `The chat template of "${subject.name}"`),
      level: 'error',
      subject: subject.name,
    });
  return findings;
}

function unpinned({ name }: Subject, identity: SubjectIdentity, samples: readonly ChatInput[]): Finding {
  const unsent = distinct(samples.flatMap(({ generation }) => unsentSettings(generation)));
  const sentences = [
    `An OpenAI-compatible server does not let Rigbook pin these of "${name}": ${identity.unpinned.join(', ')}.`,
    'It may ignore a sampling setting without saying so.',
    unsent.length > 0 ? `These settings cannot be sent: ${unsent.join(', ')}.` : '',
    samples.some(({ cold }) => cold) ? 'The model cannot be unloaded before a cold request.' : '',
  ];
  return {
    code: 'unpinned',
    level: 'warning',
    subject: name,
    message: sentences.filter(Boolean).join(' '),
    remedy: "Give the hash of the model's file and the server's command line in the rig's `prose`.",
  };
}

export function thinkNotSent({ name }: Subject): Finding {
  return {
    code: 'think-not-sent',
    level: 'warning',
    subject: name,
    message: `The server of "${name}" refuses options for the chat template, so \`think\` does not reach the model.`,
    remedy: 'Nothing needs mending. The results count the replies that hold reasoning.',
  };
}
