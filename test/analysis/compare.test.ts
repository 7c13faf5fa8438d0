import { afterAll, beforeAll, expect, test } from 'vitest';
import { createDesk, ROWS, rowsRig } from '../support/bundles.ts';
import { NATIVE, restraintRig, RIGHT_CALL } from '../support/chat-rigs.ts';
import { startScriptedOllama } from '../support/scripted-ollama.ts';

let server, desk, steady, shaky;

const rig = (models, changes) =>
  restraintRig(models, { passes: 4, seeds: 'per-pass', generation: { seed: 0 }, gate: ['oslo'], ...changes });
const compare = (runs, pairs) => desk.call('compare', { runs: runs.map(({ run }) => run), pairs });

function measure(replies, text, input) {
  server.reply = ({ options }) => replies[options.seed] ?? replies[0];
  return desk.measure(text, input).catch((error) => (error.data?.run ? error.data : Promise.reject(error)));
}

beforeAll(async () => {
  server = await startScriptedOllama({ models: ['q8', 'q4'] });
  desk = createDesk({ host: server.url });
  steady = await measure([RIGHT_CALL], rig(['q8', 'q4']));
  const replies = [
    `\`\`\`json\n${RIGHT_CALL}\n\`\`\``,
    '{"tool": null}',
    { content: '{', doneReason: 'length' },
    { status: 500 },
  ];
  shaky = await measure(replies, rig(['q8', 'q4']), { only: ['q8'] });
});

afterAll(async () => {
  await server.close();
  desk.remove();
});

test('only cells that both runs finished agree or differ; the rest are listed apart', async () => {
  const comparison = await compare([steady, shaky]);
  expect(comparison).toMatchObject({
    sameRig: true,
    cells: 2,
    agree: { bytes: 0, parsed: 1, score: 1 },
    differing: [{ subject: 'q8', pass: 2, scores: [4, 1], variesBetweenPasses: [false, true] }],
    verdicts: [{ subject: 'q8', verdicts: ['pass', 'fail'], agree: false }],
    apart: { notDone: 2, notShared: 4 },
    flipped: null,
  });
  expect(comparison.apart.groups.map(({ statuses }) => statuses)).toEqual([
    ['done', 'truncated'],
    ['done', 'error'],
    ['done', null],
  ]);
});

test('among three runs a cell agrees only if it does in all, and every two are compared too', async () => {
  const again = await measure([RIGHT_CALL], rig(['q8', 'q4']));
  const { cells, agree, pairs, apart } = await compare([steady, again, shaky]);
  expect(apart.groups.at(-1)).toEqual({ subject: 'q4', statuses: ['done', 'done', null], cells: 4 });
  expect([cells, agree.score]).toEqual([2, 1]);
  expect(pairs.map((pair) => [pair.cells, pair.agree.score])).toEqual([
    [8, 8],
    [2, 1],
    [2, 1],
  ]);
});

test('subjects of different names can be paired', async () => {
  const comparison = await compare([steady, shaky], [['q4', 'q8']]);
  expect(comparison).toMatchObject({
    cells: 2,
    differences: { weights: [{ subject: 'q4', what: 'weights' }] },
  });
  await expect(compare([steady, shaky], [['q8', 'q4']])).rejects.toThrow('did not measure "q4"');
});

test("an author's overrule is not a difference between machines, nor does it hide one", async () => {
  await desk.call('overrule', { run: shaky.run, cell: 1, points: 4, reason: 'Fine by me.' });
  expect((await compare([steady, shaky])).differing).toHaveLength(1);
});

test('runs of different rigs are compared on what they share, and marked', async () => {
  const call = { toolCalls: [{ name: 'weather', arguments: { city: 'Oslo' } }] };
  const native = await measure([call], rig(['q8'], { ...NATIVE, study: 'native', passes: 1 }));
  expect(await compare([steady, native])).toMatchObject({
    sameRig: false,
    cells: 1,
    sameRequests: 0,
    agree: { bytes: 0, score: 1 },
  });
  const { blocks } = await desk.call('comparison', { runs: [steady.run, native.run] });
  expect(blocks[0]).toMatchObject({ type: 'caveat', text: expect.stringContaining('Different rigs') });
});

test('classifiers are compared by score distance and by prediction', async () => {
  desk.write('rows.csv', ROWS);
  const first = await desk.measure(rowsRig());
  desk.write('rows.csv', ROWS.replace('0.9', '0.65').replace('1,0.5', '1,0.499999'));
  const second = await desk.measure(rowsRig({ study: 'other' }));
  const comparison = await compare([first, second]);
  expect(comparison).toMatchObject({
    cells: 20,
    flipped: 1,
    agree: { bytes: 18, parsed: 19, score: 19 },
    differing: [{ item: 'rows.csv:0' }],
  });
  expect(comparison.scoreChanges.map(({ measure }) => measure)).toContain('balancedAccuracy');
  expect(comparison.largestScoreDifference).toBeCloseTo(0.25, 12);
  await expect(compare([first, steady])).rejects.toThrow('different kinds');
});

test('a flipped prediction is listed, however many scores before it differ within the tolerance', async () => {
  const scored = async (study, usual, last) => {
    const rows = Array.from({ length: 1100 }, (_, row) => `${row % 2},${usual}`);
    desk.write('rows.csv', ['label,theirs', ...rows, `1,${last}`].join('\n'));
    const subjects = [{ name: 'theirs', recorded: { column: 'theirs' } }];
    return (await desk.measure(rowsRig({ study, variants: [], subjects }))).run;
  };
  const runs = [await scored('one', 0.25, 0.5), await scored('two', 0.250001, 0.499999)];
  const { blocks } = await desk.call('comparison', { runs });
  const rows = blocks.find(({ id }) => id === 'compare-differing')?.rows;
  expect(rows?.map(([cell]) => cell)).toEqual(['theirs, rows.csv:1100']);
});
