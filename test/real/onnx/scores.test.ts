import { expect, it, onTestFinished } from 'vitest';
import { openOnnx, temporaryFolder } from '../../support/onnx.ts';
import { createWorkspace } from '../../support/workspace.ts';
import { hasTsBench, miniLm, oracle, tsBenchRows } from './python.ts';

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

const SCORE = { sigmoid: 0 };
/** It keeps any sigmoid within 1e-5, and still tells something where the scores are near 0. */
const LOGIT_TOLERANCE = 4e-5;

function largestGap(ours, theirs) {
  expect(ours).toHaveLength(theirs.length);
  return Math.max(...ours.map((score, index) => Math.abs(score - theirs[index])));
}

it("a pretrained classifier's scores equal those of Python's ONNX Runtime within 1e-5", async () => {
  const workspace = createWorkspace();
  onTestFinished(workspace.remove);
  const folder = miniLm();
  workspace.write(
    'rows.json',
    JSON.stringify(TEXTS.map((text, index) => ({ id: index, text, label: 1 - (index % 2) }))),
  );
  const rig = {
    rigbook: 1,
    kind: 'classifier',
    study: 'relevance',
    data: [{ source: 'sample', files: ['rows.json'] }],
    subjects: [{ name: 'minilm', onnx: { model: folder, max_tokens: 96, score: SCORE } }],
  };
  const { run } = await workspace.json('run', workspace.write('rig.yaml', JSON.stringify(rig)));
  const ours = (await workspace.cells(run)).map(({ output }) => output.logits[0]);
  expect(
    largestGap(ours, oracle('logits', { folder, texts: TEXTS, length: 96, overlap: 0 }).flat()),
  ).toBeLessThan(LOGIT_TOLERANCE);
});

it("a pair of texts gets the logits on the model's card", async () => {
  const input = [{ field: 'request' }, { field: 'text' }];
  const subject = await openOnnx({ model: miniLm(), input, score: SCORE });
  const passages = [
    'Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.',
    'Berlin is well known for its museums.',
  ];
  const ours = await subject.measure(
    passages.map((text) => ({ request: 'How many people live in Berlin?', text })),
  );
  expect(
    largestGap(
      ours.map(({ logits }) => logits[0]),
      [8.607138, -4.320078],
    ),
  ).toBeLessThan(1e-4);
});

it("windows in batches give the mean of Python's scores", async () => {
  const folder = miniLm();
  const subject = await openOnnx({
    model: folder,
    max_tokens: 24,
    score: SCORE,
    windows: { overlap: 5, combine: 'mean' },
  });
  const texts = TEXTS.slice(0, 5);
  const ours = await subject.measure(
    texts.map((text) => ({ text })),
    { tuning: { workers: 1, threads: 2, batch: 4 } },
  );
  const windows = oracle('logits', { folder, texts, length: 24, overlap: 5 });
  expect(ours.map(({ ids }) => ids.length)).toEqual(windows.map(({ length }) => length));
  const means = windows.map(
    (logits) => logits.reduce((sum, logit) => sum + 1 / (1 + Math.exp(-logit)), 0) / logits.length,
  );
  // As logarithms, since all these scores are near 0.
  expect(
    largestGap(
      ours.map(({ score }) => Math.log(score)),
      means.map(Math.log),
    ),
  ).toBeLessThan(1e-4);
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
