import { afterAll, beforeAll, expect, it } from 'vitest';
import { createDesk } from '../support/bundles.ts';
import { fixture } from '../support/workspace.ts';

// Made by release 0.2.0, with one of its mistakes in each study.
const BUNDLE = fixture('mismeasured', 'bundle.eln');
const desk = createDesk();
let runs;

beforeAll(async () => {
  await desk.json('import', BUNDLE);
  runs = Object.fromEntries((await desk.call('runs')).map(({ study, run }) => [study, run]));
});
afterAll(() => desk.remove());

const resultsOf = (study, input) => desk.call('results', { run: runs[study], ...input });
const firstCell = async (study) => [...(await desk.call('cells', { run: runs[study] }))][0];

it('verifies under the rules that made it', async () => {
  expect(await desk.run('verify', BUNDLE)).toMatchObject({ status: 0 });
});

it.each([
  ['sound', []],
  ['empty-reply', []],
  ['one-index', [['calls-merged', 'm']]],
  ['reasoning', [['reasoning-dropped', 'a']]],
  [
    'garden',
    [
      ['mcp-definitions', 'a'],
      ['mcp-resources', 'a'],
    ],
  ],
  [
    'scores',
    [
      ['token-types', 'pair'],
      ['multi-label', 'toxic'],
      ['unmatched-scores', 'skipping'],
    ],
  ],
])('says what to measure again in the study %s', async (study, expected) => {
  const { measureAgain = [] } = await resultsOf(study);
  expect(measureAgain.map(({ code, subjects }) => [code, ...subjects])).toEqual(expected);
});

it.each([
  [
    'one-index',
    { harmed: 0 },
    { status: 'error', observed: { harmed: true }, fault: { code: 'calls-merged' } },
  ],
  ['world-typo', { episodes: 1, succeeded: 0 }, { status: 'error', fault: { code: 'script-failed' } }],
  ['empty-reply', { succeeded: 0 }, { grade: { succeeded: true } }],
  ['harm-then-death', { harmed: 0, succeeded: 1 }, { grade: { harmed: true, succeeded: false } }],
])('corrects the episode of %s', async (study, recorded, cell) => {
  expect((await resultsOf(study, { asRecorded: true })).agents[0]).toMatchObject(recorded);
  expect((await resultsOf(study)).corrected).toEqual({ cells: 1 });
  expect(await firstCell(study)).toMatchObject(cell);
});

it('takes back a speed of tokens that were not seen, also in a regrade whose replies are withheld', async () => {
  expect((await resultsOf('hidden-tokens', { asRecorded: true })).speed[0].tokensPerSecond).toBeGreaterThan(
    0,
  );
  expect((await resultsOf('hidden-tokens')).speed[0].tokensPerSecond).toBeNull();

  const run = runs['hidden-tokens'];
  await desk.call('overrule', { run, cell: 0, points: 0, reason: 'It only repeats itself.' });
  expect(await desk.run('verify', await desk.bundle(run, { withholdRows: true }))).toMatchObject({
    status: 0,
  });
});
