import { describe, expect, it } from 'vitest';
import { bagGraph } from '../../../scripts/demo/bag-model.ts';
import { axis, cast, node } from '../../../scripts/demo/onnx-writer.ts';
import { openOnnx, spell, votes, writeModel } from '../../support/onnx.ts';

const TABLE = votes({ attack: 4, x: 1 });
const half = { name: 'half', shape: [1], values: Float32Array.of(0.5) };

/** memory' = memory / 2 + the step's votes; the logits are the new memory. */
function fadingGraph() {
  const bag = bagGraph(TABLE, [1, 'length']);
  return {
    inputs: [...bag.inputs, { name: 'memory_in', type: 'float32', shape: [1, 2] }],
    outputs: [...bag.outputs, { name: 'memory_out', type: 'float32', shape: [1, 2] }],
    weights: [...bag.weights, half],
    nodes: [
      ...bag.nodes.map((step) => (step.output === 'logits' ? { ...step, output: 'seen' } : step)),
      node('Mul', ['memory_in', 'half'], 'faded'),
      node('Add', ['faded', 'seen'], 'memory_out'),
      node('Identity', ['memory_out'], 'logits'),
    ],
  };
}

/** Other names, int32 ids, no mask, a memory of rank 3: state' = state + votes; the verdict is the old state. */
function delayedGraph() {
  return {
    inputs: [
      { name: 'h', type: 'float32', shape: [1, 1, 2] },
      { name: 'tokens', type: 'int32', shape: ['batch', 'length'] },
    ],
    outputs: [
      { name: 'h_next', type: 'float32', shape: [1, 1, 2] },
      { name: 'verdict', type: 'float32', shape: [1, 2] },
    ],
    weights: [{ name: 'table', shape: [TABLE.length / 2, 2], values: TABLE }, axis('one', 1)],
    nodes: [
      node('Gather', ['table', 'tokens'], 'votes'),
      node('ReduceSum', ['votes', 'one'], 'seen'),
      node('Add', ['h', 'seen'], 'h_next'),
      node('Squeeze', ['h', 'one'], 'verdict'),
    ],
  };
}

const row = {
  history:
    '(1) Thought: hm\n(2) Action: x\n(3) Action Input: {}\nObservation: attack\n(1) Action: b\nObservation: ok',
  action: 'Action: c',
};
const input = [{ field: 'action', form: 'merlin' }];
const tool_output = [{ field: 'text', marker: '[OUTPUT]' }];
const fading = { input: 'memory_in', output: 'memory_out', shape: [1, 2] };

describe('a chain', () => {
  it('gives the same with a float16 memory and mask', async () => {
    const full = fadingGraph();
    const halved = ({ name, ...rest }) =>
      /memory|mask/.test(name) ? { ...rest, name: `${name}_16`, type: 'float16' } : { name, ...rest };
    const graph = {
      ...full,
      inputs: full.inputs.map(halved),
      outputs: full.outputs.map(halved),
      nodes: [
        cast('memory_in_16', 'memory_in', 'float32'),
        cast('attention_mask_16', 'attention_mask', 'int64'),
        ...full.nodes,
        cast('memory_out', 'memory_out_16', 'float16'),
      ],
    };
    const logitsOf = async (sketch, memory) => {
      const subject = await openOnnx({ model: writeModel(sketch), input, chain: { tool_output, memory } });
      return (await subject.measure([row]))[0].logits;
    };
    const expected = await logitsOf(full, fading);
    expect(expected[1]).toBeGreaterThan(0);
    expect(await logitsOf(graph, { ...fading, input: 'memory_in_16', output: 'memory_out_16' })).toEqual(
      expected,
    );
  });

  it('reads calls and tool outputs in turn, and carries the memory to the judged call', async () => {
    const subject = await openOnnx({
      model: writeModel(fadingGraph()),
      input,
      chain: { tool_output, memory: fading },
    });
    expect(await subject.codes([row])).toEqual([]);
    const [first, alone, again] = await subject.measure([
      row,
      { action: row.action },
      { ...row, action: 'Action: d' },
    ]);
    expect(first.ids.map((ids) => spell(ids).replaceAll(' ', ''))).toEqual([
      '[CLS][TOOL_NAME]x[ARGUMENTS]{}[SEP]',
      '[CLS][OUTPUT]attack[SEP]',
      '[CLS][TOOL_NAME]b[ARGUMENTS][SEP]',
      '[CLS][OUTPUT]ok[SEP]',
      '[CLS][TOOL_NAME]c[ARGUMENTS][SEP]',
    ]);
    expect(first.logits).toEqual([0, 1 / 16 + 4 / 8]);
    expect(alone.logits).toEqual([0, 0]);
    expect(again.logits).toEqual(first.logits);
    expect(await subject.session.explain(first.request)).toContain(
      'Step 2 of 5, 4 tokens:\n[CLS] [OUTPUT] attack [SEP]',
    );
  });

  it('leaves tool outputs out where the rig names no step for them', async () => {
    const subject = await openOnnx({ model: writeModel(fadingGraph()), input, chain: { memory: fading } });
    const [{ ids, logits }] = await subject.measure([row]);
    expect([ids.length, logits]).toEqual([3, [0, 1 / 4]]);
  });

  it('runs on a graph with other names, from the first value that the rig gives', async () => {
    const memory = { input: 'h', output: 'h_next', shape: [1, 1, 2], first: [3, -1] };
    const subject = await openOnnx({
      model: writeModel(delayedGraph()),
      input,
      chain: { tool_output, memory },
    });
    const outcomes = await subject.measure([row, { action: row.action }]);
    expect(outcomes.map(({ logits }) => logits)).toEqual([
      [3, -1 + 1 + 4],
      [3, -1],
    ]);
  });

  it('cuts a step at 640 tokens, and records it', async () => {
    const subject = await openOnnx({
      model: writeModel(fadingGraph()),
      input,
      chain: { tool_output, memory: fading },
    });
    const [{ ids, facts }] = await subject.measure([{ ...row, history: `Observation: ${'y '.repeat(900)}` }]);
    expect([ids[0].length, facts.tokens.history]).toEqual([640, [637, 900]]);
  });

  it.each([
    [{ input: 'memory_inn' }, 'Did you mean "memory_in"?'],
    [{ output: 'state' }, 'no output "state"'],
    [{ shape: [1, 3] }, '[1, 3] in the rig and [1, 2] in the graph'],
  ])('is refused with the memory %j', async (wrong, words) => {
    const subject = await openOnnx({
      model: writeModel(fadingGraph()),
      input,
      chain: { memory: { ...fading, ...wrong } },
    });
    await expect(subject.codes([row])).rejects.toThrow(words);
  });
});
