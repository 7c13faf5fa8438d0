import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { publicName } from '../../main/exchange/foreign/recording.ts';
import { createDesk, unzip } from '../support/bundles.ts';
import { fixture } from '../support/workspace.ts';

const desk = createDesk();
afterAll(() => desk.remove());

const PROMPTFOO = fixture('foreign/promptfoo/output.json');
const lmEval = (start) =>
  readdirSync(fixture('foreign/lm-eval'))
    .filter((name) => name.startsWith(start))
    .sort()
    .map((name) => fixture('foreign/lm-eval', name));
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

async function imported(file, input = {}) {
  const { runs } = await desk.call('import', { file, ...input });
  return desk.call('results', { run: runs[0] });
}

test("promptfoo's output gives its own counts, with errors and truncations apart", async () => {
  const results = await imported(PROMPTFOO);
  expect(results).toMatchObject({
    status: 'incomplete',
    cells: { planned: 32, done: 24, truncated: 4, errors: 4 },
  });
  readJson(PROMPTFOO).results.prompts.forEach(({ provider, metrics }, column) => {
    const { subject, passed, n, truncated, errors, means } = results.totals[column];
    // Both cut replies of a column had passed.
    expect([subject, passed + truncated, n - passed, errors, means[0].mean * n + truncated]).toEqual([
      provider,
      metrics.testPassCount,
      metrics.testFailCount,
      metrics.testErrorCount,
      metrics.score,
    ]);
  });
  const cells = [...(await desk.call('cells', { run: results.run, subjects: ['small'], items: ['spider'] }))];
  expect(cells.map(({ variant, pass }) => `${variant} ${pass}`)).toEqual([
    'prompt-1 1',
    'prompt-1 2',
    'prompt-2 1',
    'prompt-2 2',
  ]);
  expect(cells[2]).toMatchObject({
    input: { prompt: 'Be brief. How many legs has a spider?' },
    output: { content: 'Six.' },
  });
  expect((await desk.call('import', { file: PROMPTFOO })).changed).toBe(false);
});

test("a reply that promptfoo's grading model failed to judge is an error, not a failure", async () => {
  const file = readJson(PROMPTFOO);
  const failed = file.results.results.find(({ failureReason }) => failureReason === 1);
  failed.gradingResult.componentResults[0].metadata = { graderError: true };
  const results = await imported(desk.write('unjudged.json', JSON.stringify(file)), { study: 'unjudged' });
  expect(results.cells).toMatchObject({ done: 23, errors: 5 });
});

test.each(lmEval('results'))("lm-eval's samples give the figures of its own results: %#", async (file) => {
  const { totals, notAveraged } = await imported(file);
  const theirs = Object.entries(readJson(file).results).flatMap(([task, figures]) =>
    Object.entries(figures)
      .filter(([key]) => key.includes(',') && !/stderr|perplexity/.test(key))
      .map(([key, value]) => `${task} ${key} ${value}`),
  );
  const ours = totals.flatMap(({ source, variant, means }) =>
    means.map(({ metric, mean }) => `${source} ${metric},${variant.replace('original', 'none')} ${mean}`),
  );
  expect(ours.sort()).toEqual(theirs.sort());
  expect(notAveraged).toEqual('counting_likelihood' in readJson(file).results ? ['perplexity'] : []);
});

test('a sample log by itself can be named, and compared with another', async () => {
  const text = readFileSync(lmEval('samples_counting_2')[0], 'utf8');
  const one = await imported(desk.write('a/samples_count.jsonl', text), { subject: 'q8', study: 'quants' });
  const changed = text.replace('"exact_match": 1.0', '"exact_match": 0.0, "other": NaN');
  const other = await imported(desk.write('b/samples_count.jsonl', changed), {
    subject: 'q4',
    study: 'quants',
  });
  const comparison = await desk.call('compare', { runs: [one.run, other.run], pairs: [['q8', 'q4']] });
  expect(comparison).toMatchObject({
    cells: 8,
    differing: [{ source: 'count', item: '0', variant: 'whole' }],
  });
});

test('such a run is marked in its report, and travels without settings or error bodies', async () => {
  const { run } = await imported(PROMPTFOO);
  const file = await desk.bundle(run);
  const text = [...(await unzip(file)).values()].join('\n');
  expect(text).toContain('Recorded elsewhere, not locked');
  for (const secret of ['127.0.0.1', '/home/someone', 'scripted failure']) expect(text).not.toContain(secret);
  expect((await desk.call('verify', { file })).notRecomputed.join()).toContain('promptfoo gave them');
  for (const [name, input] of [
    ['reproduce', { file }],
    ['receipt', { of: run }],
  ])
    expect((await desk.failure(name, input)).failure).toBe('bad-input');
});

test.each([
  ['a.json', '{"results": {"results": [{}]}}', /not what promptfoo writes/],
  ['a.json', '[1]', /does not know this kind/],
  ['a.txt', 'hello', /not JSON/],
  ['a.jsonl', '\n{"doc_id": 1}', /a.jsonl:2: This is not what lm-evaluation-harness writes/],
  ['a.jsonl', readFileSync(lmEval('samples')[0], 'utf8').repeat(2), /twice/],
])('other files are bad input: %s %#', async (name, content, message) => {
  const error = await desk.failure('import', { file: desk.write(name, content) });
  expect([error.failure, error.message]).toEqual(['bad-input', expect.stringMatching(message)]);
});

test('a rig file cannot name the kind', async () => {
  const rig = desk.write('rig.yaml', 'rigbook: 1\nkind: external\nstudy: x');
  expect((await desk.failure('check', { rig })).failure).toBe('bad-input');
});

test.each([
  ['meta-llama/Llama-3.1-8B', 'meta-llama/Llama-3.1-8B'],
  ['ollama:chat:qwen3:8b', 'ollama:chat:qwen3:8b'],
  ['/home/ada/models/tuned/', 'tuned'],
  ['C:\\Users\\ada\\tuned', 'tuned'],
  ['file:///home/ada/provider.py', 'file:provider.py'],
  ['exec: python /home/ada/ask.py', 'exec: python ask.py'],
  ['https://ada:key@10.0.0.5/v1', 'https'],
])('the model %s is published as %s', (name, published) => expect(publicName(name)).toBe(published));
