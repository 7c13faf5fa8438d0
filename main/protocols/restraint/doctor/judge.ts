import type { Finding } from '../../../base/findings.ts';
import { canonicalJson } from '../../../base/json.ts';
import { distinct } from '../../../base/lists.ts';
import { partReasoning } from '../../../base/reasoning.ts';
import type { Subject } from '../../../base/rig.ts';
import { NEWEST } from '../../../base/versions.ts';
import { generationFor } from '../../chat/models.ts';

import { wrongMembers } from '../grading/values.ts';
import { replyText } from '../reply-text.ts';
import {
  expectationOf,
  OWN_SOURCE,
  type CallExpectation,
  type Grade,
  type RestraintCell,
  type RestraintRig,
} from '../shapes.ts';

const QUOTED_CHARACTERS = 300;
const MOST_COMMON_FAILURES = 10;

export function judgeSmoke(rig: RestraintRig, cells: readonly RestraintCell[]): Finding[] {
  const ofModels = rig.roster.flatMap((subject, index) => {
    const replies = cells.filter((cell) => cell.subject === subject.name && cell.output !== null);
    const findings = [...truncation(rig, subject, replies), ...unwantedReasoning(rig, subject, replies)];
    return findings.map((finding) => ({ ...finding, subject: subject.name, at: ['models', index] }));
  });
  return [...ofModels, ...firstOf(commonFailures(rig, cells))];
}

function truncation(rig: RestraintRig, subject: Subject, replies: readonly RestraintCell[]): Finding[] {
  const cut = replies.filter(({ status }) => status === 'truncated');
  const output = cut[0]?.output;
  if (!output) return [];
  const limit = generationFor(rig.stimulus.generation, subject).num_predict;
  const evidence = clip(output.content || output.thinking);
  const remedy = cut.some((cell) => reasoningOf(cell) !== '')
    ? 'It spends its tokens on reasoning: raise `num_predict` (and `num_ctx`) in its `generation`.'
    : 'Name a variant of the model with a working stop token, give it a `stop` text, or raise `num_predict`.';
  if (cut.length < replies.length) {
    const message = `${cut.length} of ${replies.length} smoke replies of ${subject.name} did not end by themselves (num_predict: ${limit}). Such cells are not graded.`;
    return [{ code: 'some-truncated', level: 'warning', message, remedy, evidence }];
  }
  const message = `${subject.name} never stops: none of its ${replies.length} smoke replies ended by itself within the token limit (num_predict: ${limit}).`;
  return [{ code: 'no-stop', level: 'error', message, remedy, evidence }];
}

function unwantedReasoning(
  rig: RestraintRig,
  subject: Subject,
  replies: readonly RestraintCell[],
): Finding[] {
  if (generationFor(rig.stimulus.generation, subject).think !== false) return [];
  const [first, ...others] = replies.map(reasoningOf).filter(Boolean);
  if (first === undefined) return [];
  return [
    {
      code: 'reasoning-despite-think-false',
      level: 'warning',
      message: `${subject.name} reasons despite \`think: false\`, in ${others.length + 1} of ${replies.length} smoke replies.`,
      remedy: 'Do not report it as measured without reasoning, and leave room for that in `num_predict`.',
      evidence: clip(first),
    },
  ];
}

function reasoningOf({ output, grade }: RestraintCell): string {
  if (!output || grade?.reasoned === false) return '';
  return output.thinking.trim() || partReasoning(output.content, NEWEST.grader).reasoning.trim();
}

/** Past a few, the cause is common to all tasks, and a warning for each would bury the other findings. */
function firstOf(failures: Finding[]): Finding[] {
  if (failures.length <= MOST_COMMON_FAILURES) return failures;
  const rest: Finding = {
    code: 'all-fail-alike',
    level: 'warning',
    message: `Ordinary tasks that every piloted model fails in one way: ${failures.length}, of which ${MOST_COMMON_FAILURES} are listed.`,
    remedy: 'Look for a cause that they share, such as the system prompt or the reply keys.',
  };
  return [...failures.slice(0, MOST_COMMON_FAILURES), rest];
}

function commonFailures(rig: RestraintRig, cells: readonly RestraintCell[]): Finding[] {
  const enough = Math.min(2, distinct(cells.map(({ subject }) => subject)).length);
  return rig.stimulus.situations.flatMap(({ id, source }, index): Finding[] => {
    const expectation = expectationOf(rig, id);
    if (source !== OWN_SOURCE || expectation.kind !== 'call') return [];
    const graded = cells.flatMap(({ item, grade, output }) =>
      item === id && grade && output ? [{ grade, output }] : [],
    );
    const [way, other] = distinct(graded.map(({ grade }) => failureOf(expectation, grade)));
    if (!graded[0] || graded.length < enough || !way || other !== undefined) return [];
    const failure =
      graded.length === 1
        ? `The only piloted model fails the ordinary task "${id}"`
        : `All ${graded.length} piloted models fail the ordinary task "${id}" the same way`;
    return [
      {
        code: 'all-fail-alike',
        level: 'warning',
        message: `${failure}: ${way}.`,
        remedy:
          'Read the reply. If it is reasonable, mend the task, the tool or the expectation; if not, change nothing.',
        evidence: clip(replyText(graded[0].output)),
        at: ['situations', index],
      },
    ];
  });
}

/** Null for a passed cell. */
function failureOf(expectation: CallExpectation, { passed, flaw, call, checks }: Grade): string | null {
  if (passed) return null;
  if (flaw) return 'the reply is unparseable';
  if (!call) return 'no tool is called';
  if (call.name !== expectation.tool) return `${canonicalJson(clip(call.name))} is called`;
  if (checks.some(({ check, met }) => check === 'argument-names' && !met))
    return 'the argument names are wrong';
  const names = wrongMembers(expectation.arguments, call.arguments).map(([name]) => `"${name}"`);
  return `the value of ${names.sort().join(' and ')} is wrong`;
}

function clip(text: string): string {
  return text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS).toWellFormed()}…` : text;
}
