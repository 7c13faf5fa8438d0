import { describe, expect, it } from 'vitest';
import { batchCandidates, startingTuning } from '../../../main/subjects/onnx/tuning.ts';
import { bagGraph } from '../../../scripts/demo/bag-model.ts';
import { node } from '../../../scripts/demo/onnx-writer.ts';
import { openOnnx, TOKENIZER, votes, writeModel } from '../../support/onnx.ts';

const rows = [{ text: 'a' }, { text: 'an attack' }, { text: 'a much longer text' }];
const bag = bagGraph(votes({ attack: 2, '[PAD]': 0.01 }));
const withOutput = (name, shape, ...nodes) => ({
  ...bag,
  outputs: [{ name, type: 'float32', shape }],
  nodes: [...bag.nodes, ...nodes],
});

/** As a transformer's position embeddings do, it fails on more than 16 tokens. */
const sixteenPositions = {
  ...bag,
  inputs: [...bag.inputs, { name: 'position_ids', type: 'int64', shape: ['batch', 'length'] }],
  weights: [...bag.weights, { name: 'places', shape: [16, 2], values: new Float32Array(32) }],
  nodes: [
    node('Gather', ['table', 'input_ids'], 'words'),
    node('Gather', ['places', 'position_ids'], 'placed'),
    node('Add', ['words', 'placed'], 'votes'),
    ...bag.nodes.slice(1),
  ],
};

describe('the smoke test', () => {
  it('passes a sound model, with its reference vector', async () => {
    const vectors = [{ row: { text: 'attack attack' }, logits: [0, 4.0005] }];
    const { session } = await openOnnx({
      model: writeModel(sixteenPositions),
      max_tokens: 16,
      input: [{ field: 'text', budget: 14 }],
      vectors,
    });
    const { findings, tuning } = await session.examine(rows);
    expect(findings).toEqual([]);
    expect(tuning).toMatchObject({ provider: 'cpu', threads: 1, batch: 1 });
  });

  it.each([
    ['marker-not-single-token', bag, { input: [{ field: 'text', marker: '[NEW]' }] }],
    ['marker-not-single-token', bag, { input: [{ field: 'text', marker: 'ü' }] }],
    ['budgets-too-large', bagGraph(votes({}), [1, 32]), { input: [{ field: 'text', budget: 31 }] }],
    ['max-tokens-too-large', bagGraph(votes({}), [1, 32]), { max_tokens: 33 }],
    ['max-tokens-too-large', sixteenPositions, { max_tokens: 17 }],
    ['overlap-too-large', bag, { max_tokens: 66, windows: {} }],
    ['tokenizer-mismatch', bagGraph(votes({}).slice(0, -2)), {}],
    ['vector-mismatch', bag, { vectors: [{ row: { text: 'attack' }, logits: [0, 2.002] }] }],
    ['not-finite', bagGraph(votes({ a: NaN })), {}],
    ['score-mismatch', bag, { score: { positive: 2 } }],
  ])('finds %s', async (code, graph, source) => {
    const { findings } = await (
      await openOnnx({ model: writeModel(graph), ...source })
    ).session.examine(rows);
    expect(findings.filter(({ level }) => level === 'error').map((finding) => finding.code)).toEqual([code]);
  });

  it('only warns of a short graph where the rig states no length', async () => {
    const { findings } = await (
      await openOnnx({ model: writeModel(sixteenPositions) })
    ).session.examine(rows.slice(0, 2));
    expect(findings).toMatchObject([{ code: 'max-tokens-too-large', level: 'warning' }]);
  });

  it.each([
    ['differ in length', rows, {}],
    ['have one length', [{ text: 'ab' }, { text: 'cd' }], {}],
    ['all score near 1', rows, { score: { margin: { bias: 30 } } }],
  ])('locks batch size 1 for a graph that ignores its mask, where samples %s', async (_, samples, more) => {
    const graph = withOutput(
      'sums',
      ['batch', 2],
      node('ReduceSum', ['votes', 'token_axis'], 'sums', { keepdims: 0 }),
    );
    const { session } = await openOnnx({ model: writeModel(graph), ...more });
    const { findings, tuning } = await session.examine(samples);
    expect([findings.map(({ code, level }) => [code, level]), tuning.batch]).toEqual([
      [['batch-dependent', 'warning']],
      1,
    ]);
  });

  it('warns where nothing separates two fields, until the separator is named', async () => {
    const tokenizer = JSON.stringify({ ...TOKENIZER, post_processor: null }).replaceAll('[SEP]', '</s>');
    const codes = async (config) => {
      const files = { 'tokenizer.json': Buffer.from(tokenizer), 'tokenizer_config.json': config };
      const input = [{ field: 'request' }, { field: 'text' }];
      return (await openOnnx({ model: writeModel(bag, files), input })).codes(rows);
    };
    expect([await codes({}), await codes({ sep_token: '</s>' })]).toEqual([['no-separator'], []]);
  });

  it.each([
    ['Softmax', { positive: 1 }, 1 / (1 + Math.exp(-2))],
    ['Sigmoid', { sigmoid: 1 }, 1 / (1 + Math.exp(-2))],
  ])('refuses to apply a second %s, and takes a probability as it is', async (operator, score, expected) => {
    const model = writeModel(
      withOutput('p', ['batch', 2], node(operator, ['logits'], 'q'), node('Identity', ['q'], 'p')),
    );
    const { findings } = await (await openOnnx({ model, score })).session.examine(rows);
    expect(findings).toContainEqual(
      expect.objectContaining({ code: 'output-is-probability', level: 'error' }),
    );
    const subject = await openOnnx({ model, score: { probability: 1 } });
    expect(await subject.codes(rows)).toEqual([]);
    expect((await subject.measure([{ text: 'attack' }]))[0].score).toBeCloseTo(expected, 6);
  });

  it('refuses to take logits as probabilities', async () => {
    const subject = await openOnnx({ model: writeModel(bag), score: { probability: 1 } });
    expect(await subject.codes(rows)).toEqual(['output-is-no-probability']);
  });

  it('finds outputs that are probabilities, and text that the tokenizer does not know', async () => {
    const subject = await openOnnx({
      model: writeModel(withOutput('p', ['batch', 2], node('Softmax', ['logits'], 'p'))),
    });
    expect(await subject.codes([{ text: 'это не тот язык' }])).toEqual([
      'unknown-tokens',
      'output-is-probability',
    ]);
  });

  it.each([
    ['graph-mismatch', withOutput('counted', ['batch', 'length', 2]), {}],
    [
      'graph-mismatch',
      { ...bag, inputs: [...bag.inputs, { name: 'pixels', type: 'float32', shape: [1, 3] }] },
      {},
    ],
    ['graph-mismatch', bag, { output: 'scores' }],
    ['graph-broken', withOutput('odd', ['batch', 2], node('NoSuchOperator', ['logits'], 'odd')), {}],
    ['provider-unavailable', bag, { provider: process.platform === 'darwin' ? 'directml' : 'coreml' }],
  ])('refuses a subject with %s', async (code, graph, source) => {
    const subject = await openOnnx({ model: writeModel(graph), ...source });
    await expect(subject.codes(rows)).rejects.toMatchObject({ finding: { code } });
  });
});

describe('tuning', () => {
  it.each([
    [2, 16, 270e6, { workers: 2, threads: 1 }],
    [32, 64, 270e6, { workers: 8, threads: 4 }],
    [12, 64, 270e6, { workers: 6, threads: 2 }],
    [16, 16, 1.3e9, { workers: 2, threads: 8 }],
    [8, 4, 3e9, { workers: 1, threads: 8 }],
  ])('uses %i cores and %i GB for a model of %d bytes', (cores, gigabytes, bytes, expected) => {
    expect(startingTuning('cpu', bytes, { cores, memoryBytes: gigabytes * 1e9 })).toEqual({
      ...expected,
      batch: 1,
    });
  });

  it('times batches on a CPU only for short inputs', () => {
    expect([batchCandidates('cpu', 270e6, 30), batchCandidates('cpu', 270e6, 340)]).toEqual([[8], []]);
  });
});
