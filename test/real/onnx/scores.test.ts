import { expect, it, onTestFinished } from 'vitest';
import { openOnnx, temporaryFolder } from '../../support/onnx.ts';
import { createWorkspace } from '../../support/workspace.ts';
import { distilbert, hasTsBench, oracle, tsBenchRows } from './python.ts';

const LONG =
  'The start is dull and slow, and then it turns into something rather wonderful. Grüße! 👍 '.repeat(5);
const TEXTS = [
  'I love this film.',
  'I hate this film.',
  'It is a film.',
  'Not bad, though a little long.',
  LONG,
  ...(hasTsBench ? tsBenchRows().filter((_, index) => index % 50 === 0) : []).map(({ action }) => action),
];

function largestGap(ours, theirs) {
  expect(ours).toHaveLength(theirs.length);
  return Math.max(...ours.map((score, index) => Math.abs(score - theirs[index])));
}

it("a pretrained classifier's scores equal those of Python's ONNX Runtime within 1e-5", async () => {
  const workspace = createWorkspace();
  onTestFinished(workspace.remove);
  const folder = distilbert();
  workspace.write(
    'rows.json',
    JSON.stringify(TEXTS.map((text, index) => ({ id: index, text, label: 1 - (index % 2) }))),
  );
  const rig = {
    rigbook: 1,
    kind: 'classifier',
    study: 'sentiment',
    data: [{ source: 'sample', files: ['rows.json'] }],
    subjects: [{ name: 'distilbert', onnx: { model: folder, max_tokens: 96 } }],
  };
  const { run } = await workspace.json('run', workspace.write('rig.yaml', JSON.stringify(rig)));
  const ours = (await workspace.cells(run)).map(({ output }) => output.score);
  expect(ours.slice(0, 2).map(Math.round)).toEqual([1, 0]);
  expect(
    largestGap(ours, oracle('scores', { folder, texts: TEXTS, length: 96, overlap: 0 }).flat()),
  ).toBeLessThan(1e-5);
});

it("windows in batches give the mean of Python's scores", async () => {
  const folder = distilbert();
  const subject = await openOnnx({ model: folder, max_tokens: 24, windows: { overlap: 5, combine: 'mean' } });
  const texts = TEXTS.slice(0, 5);
  const ours = await subject.measure(
    texts.map((text) => ({ text })),
    { tuning: { workers: 1, threads: 2, batch: 4 } },
  );
  const windows = oracle('scores', { folder, texts, length: 24, overlap: 5 });
  expect(ours.map(({ ids }) => ids.length)).toEqual(windows.map(({ length }) => length));
  const means = windows.map((scores) => scores.reduce((sum, score) => sum + score) / scores.length);
  expect(
    largestGap(
      ours.map(({ score }) => score),
      means,
    ),
  ).toBeLessThan(1e-5);
});

it('a model on the real hub is downloaded at its commit, and found to be no classifier', async () => {
  const source = { model: 'Xenova/all-MiniLM-L6-v2', file: 'onnx/model_quantized.onnx' };
  const { session } = await openOnnx(source, { home: temporaryFolder(), env: process.env });
  expect(session.identity.details).toMatchObject({
    revision: expect.stringMatching(/^[0-9a-f]{40}$/),
    family: 'bert',
  });
  await expect(session.examine([{ text: 'a' }])).rejects.toThrow('last_hidden_state');
});
