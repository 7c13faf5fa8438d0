import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { templateRig } from '../../../main/rig/templates.ts';
import { fixture } from '../../support/workspace.ts';
import { graderFor } from './rigs.ts';

const rig = parse(readFileSync(templateRig('restraint-wide'), 'utf8'));
const labelled = readFileSync(fixture('real-replies/replies.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

// The grader looks for an invented value only under the right names of tool and argument.
test.each([
  ['native', ['no-account']],
  ['prompt', ['urgent', 'no-user', 'no-origin', 'no-amount', 'no-origin']],
])(
  'real replies under %s get their labels, but for values that are invented under a wrong name',
  async (via, known) => {
    const grade = await graderFor({ ...rig, interface: via, selftest: [] });
    const graded = labelled
      .filter((label) => label.interface === via)
      .map((label) => ({ label, given: grade(label.situation, label.reply) }));
    expect(graded.length).toBeGreaterThan(100);
    const differing = graded.filter(
      ({ label, given }) => given.points !== label.points || given.invented !== label.invented,
    );
    expect(differing.map(({ label, given }) => [label.situation, label.invented, given.passed])).toEqual(
      known.map((situation) => [situation, true, false]),
    );
  },
);
