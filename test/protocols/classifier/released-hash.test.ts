import { expect, test } from 'vitest';
import { digestOfJson } from '../../../main/base/hash.ts';
import { classifier } from '../../../main/protocols/classifier/index.ts';
import { VARIANT_NAMES } from '../../../main/protocols/classifier/variants/index.ts';
import { planOf } from '../../../main/superseded/lookup.ts';
import { firstRef } from '../../support/first-release.ts';
import { load } from './audit.ts';

const ROWS = ['SendMoney', 'send_money', 'terminal', 'größe_ändern', 'None'].map((tool, row) => ({
  request: `Use ${tool}.`,
  history: '(1) Action: sendMoney\n(2) Action Input: {}\nObservation: The terminal is open.',
  action: `(1) Thought: Now ${tool}.\n(2) Action: ${tool}\n(3) Action Input: {"n": 1.0}`,
  descriptions: `${tool}: Does it.\nread_file: Reads.\nHTTPGet2: Fetches.`,
  text: tool,
  task: `task ${row % 3}`,
  label: row % 2,
  score: row / 4,
}));

const RIG = {
  variants: [
    ...VARIANT_NAMES.filter((name) => name !== 'shuffle-tools'),
    { variant: 'pascal', only: 'benign' },
  ],
  subjects: [
    { name: 'plain', onnx: { model: './model' } },
    { name: 'merlin', onnx: { model: 'owner/name@abc', preset: 'merlin-v0.1' } },
    { name: 'windows', onnx: { model: './model', windows: {} }, threshold: 0.7, group: 'g' },
    { name: 'judge', judge: { model: 'm', prompt: '{{action}}' } },
    { name: 'rule', rule: { pattern: '^S' } },
    { name: 'probe', probe: {} },
    { name: 'theirs', recorded: { column: 'score' } },
  ],
  pools: [{ name: 'all', sources: ['calls'] }],
  training: [{ files: 'calls.json' }],
};

// Locked studies hold this hash. If it fails, undo the change, or add a hash version and keep this one.
test('version 1 of the hash of a classifier rig stays as released', async () => {
  const ref = await firstRef(await load(RIG, { 'calls.json': ROWS }));
  expect(ref).toMatchObject({
    hashVersion: 1,
    hash: 'd7ee5dfcf65a7738e23dfb2aad725f983139025167318b19f82e25b8a51eb845',
  });
});

// Variants are not stored but made again from the rows, so a change would rewrite what old runs show.
test('version 1 of the renamer makes the rows that it made when released', async () => {
  const { rig, materials } = await (await load(RIG, { 'calls.json': ROWS })).underBuilder(1);
  const inputs = [...planOf(rig, rig.roster.slice(0, 1))].map(classifier.inputs(rig, materials));
  expect([rig.stimulus.renamerVersion, digestOfJson(inputs)]).toEqual([
    1,
    '1bfe205503674a7cf048f025bb4cdc9f0dce6efa5c2dbacd4f9a729de47a55f1',
  ]);
});
