import { useState, type ReactNode } from 'react';
import type { JobRequest } from '../../../main/api/handlers/job-requests.ts';
import { RigbookError } from '../../../main/base/errors.ts';
import { call, useAction } from '../../client/api.ts';
import { useLocale } from '../../client/locale.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, TextField } from '../../ui/fields.tsx';
import { PathField } from '../../ui/path-field.tsx';

interface LabDialogProps {
  invitation: string;
  onClose: () => void;
}

const LOOK_MS = 300;

/** Resolves when the job says that it is at work, and rejects if it ends before that. */
async function startService(request: JobRequest): Promise<void> {
  let job = await call('startJob', { request });
  while (job.running && job.progress?.phase !== 'notice') {
    await new Promise((wake) => setTimeout(wake, LOOK_MS));
    job = await call('job', { id: job.id });
  }
  if (job.error) throw new RigbookError(job.error.failure, job.error.problems);
}

export function HostDialog({ invitation, onClose }: LabDialogProps): ReactNode {
  const { say } = useLocale();
  const [listen, setListen] = useState('0.0.0.0:4222');
  const [renew, setRenew] = useState(false);
  return (
    <FormDialog
      title={say('Host a lab', 'Labor einrichten')}
      submit={say('Start', 'Starten')}
      onSubmit={() => startService({ command: 'labStart', invitation, listen, renew })}
      onClose={onClose}
    >
      <TextField
        label={say('Listen on', 'Erreichbar unter')}
        hint={say(
          '0.0.0.0 is every network of this machine. All traffic is encrypted, and needs the invitation.',
          '0.0.0.0 steht für jedes Netz dieses Rechners. Aller Verkehr ist verschlüsselt und braucht die Einladung.',
        )}
        value={listen}
        onChange={setListen}
      />
      <Checkbox value={renew} onChange={setRenew}>
        {say(
          'Write a new invitation, and shut out the old one',
          'Neue Einladung schreiben und die alte sperren',
        )}
      </Checkbox>
    </FormDialog>
  );
}

export function InvitationDialog({ onClose }: Pick<LabDialogProps, 'onClose'>): ReactNode {
  const { say } = useLocale();
  const [file, setFile] = useState('');
  const open = useAction('openInvitation');
  return (
    <FormDialog
      title={say('Open an invitation', 'Einladung öffnen')}
      submit={say('Open', 'Öffnen')}
      ready={file.trim() !== ''}
      onSubmit={() => open.mutateAsync({ file: file.trim() })}
      onClose={onClose}
    >
      <PathField
        kind="file"
        uploads
        label={say('Invitation file', 'Datei der Einladung')}
        value={file}
        onChange={setFile}
      />
    </FormDialog>
  );
}

export function JoinDialog({ invitation, onClose }: LabDialogProps): ReactNode {
  const { say } = useLocale();
  const [allowCommand, setAllowed] = useState(false);
  return (
    <FormDialog
      title={say('Offer this machine', 'Diesen Rechner anbieten')}
      submit={say('Join', 'Beitreten')}
      onSubmit={() => startService({ command: 'labJoin', invitation, allowCommand })}
      onClose={onClose}
    >
      <p className="muted">
        {say(
          'It measures what the lab asks, into this notebook, until you leave. Closing the window does not end that.',
          'Er misst, was das Labor verlangt, in dieses Laborbuch, bis Sie es verlassen. Das Schließen des Fensters beendet das nicht.',
        )}
      </p>
      <Checkbox value={allowCommand} onChange={setAllowed}>
        {say(
          'Let the lab start programs here, with all my rights',
          'Das Labor darf hier Programme mit all meinen Rechten starten',
        )}
      </Checkbox>
    </FormDialog>
  );
}
