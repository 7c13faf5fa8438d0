import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { withMappedTables } from '../../../main/subjects/onnx/mapped-tables.ts';
import { Pool } from '../../../main/subjects/onnx/pool.ts';
import { bagGraph } from '../../../scripts/demo/bag-model.ts';
import { cast, node, writeOnnx } from '../../../scripts/demo/onnx-writer.ts';
import { openOnnx, temporaryFolder, TOKENIZER, votes, writeModel } from '../../support/onnx.ts';

const sigmoid = (value) => 1 / (1 + Math.exp(-value));
const texts = (count) =>
  Array.from({ length: count }, (_, index) => ({ text: `${index}${' a'.repeat((index * 7) % 13)}` }));

afterEach(() => vi.restoreAllMocks());

describe('scores', () => {
  it.each([
    [undefined, sigmoid(2)],
    [{ positive: 0 }, sigmoid(-2)],
    [{ margin: { scale: 1.5, bias: -1 } }, sigmoid(2)],
    [{ margin: { scale: 0.5, bias: 3 } }, sigmoid(4)],
    [{ sigmoid: 0 }, 0.5],
  ])('%j', async (score, expected) => {
    const [outcome] = await (await openOnnx({ model: writeModel(), score })).measure([{ text: 'attack' }]);
    expect(outcome.score).toBeCloseTo(expected, 12);
  });

  it('a logit that is not finite is an error cell, and spares its neighbours', async () => {
    const subject = await openOnnx({ model: writeModel(bagGraph(votes({ x: NaN, y: Infinity }))) });
    const outcomes = await subject.measure([{ text: 'x' }, { text: 'b' }, { text: 'y' }]);
    expect(outcomes.map(({ status, fault }) => fault?.code ?? status)).toEqual([
      'not-finite',
      'done',
      'not-finite',
    ]);
    expect(outcomes[0].response).toBeNull();
  });

  it('an input that the graph cannot take fails alone, also in a batch', async () => {
    const subject = await openOnnx({ model: writeModel(bagGraph(votes({}).slice(0, -2))) });
    const outcomes = await subject.measure([{ text: 'b' }, { text: 'attack' }, { text: 'c' }], {
      tuning: { workers: 1, threads: 1, batch: 4 },
    });
    expect(outcomes.map(({ status, fault }) => fault?.code ?? status)).toEqual([
      'done',
      'inference-failed',
      'done',
    ]);
  });

  it('a text that the tokenizer cannot encode is an error cell', async () => {
    const tokenizer = { ...TOKENIZER, model: { ...TOKENIZER.model, unk_token: 'absent' } };
    const outcomes = await (
      await openOnnx({ model: writeModel(undefined, { 'tokenizer.json': tokenizer }) })
    ).measure([{ text: 'ü' }, { text: 'attack' }]);
    expect(outcomes.map(({ fault, logits }) => fault?.code ?? logits)).toEqual(['tokenizer-failed', [0, 2]]);
  });
});

describe('graphs', () => {
  it('may fix the batch and the length, and give float16', async () => {
    const bag = bagGraph(votes({ a: 0.25, '[PAD]': 9 }), [4, 16]);
    const graph = {
      ...bag,
      outputs: [{ name: 'half', type: 'float16', shape: [4, 2] }],
      nodes: [...bag.nodes, cast('logits', 'half', 'float16')],
    };
    const subject = await openOnnx({ model: writeModel(graph) });
    const rows = [{ text: 'a' }, { text: 'a a a' }, { text: 'a '.repeat(30) }];
    const { tuning } = await subject.session.examine(rows);
    expect((await subject.measure(rows, { tuning })).map(({ logits }) => logits[1])).toEqual([
      0.25, 0.75, 3.5,
    ]);
  });

  it('give the same logits when their large table is mapped, also through a link', async () => {
    const table = new Float32Array(1_100_000);
    table.set(votes({ attack: 2, a: 0.25 }));
    const model = writeModel(bagGraph(table));
    const blob = join(temporaryFolder(), 'blob');
    renameSync(join(model, 'model.onnx'), blob);
    symlinkSync(blob, join(model, 'model.onnx'));
    expect(withMappedTables(blob).length).toBeLessThan(1000);
    const measured = await (await openOnnx({ model })).measure([{ text: 'a attack a' }, { text: 'a' }]);
    expect(measured.map(({ logits }) => logits)).toEqual([
      [0, 2.5],
      [0, 0.25],
    ]);
  });

  it('are not measured once their file has changed', async () => {
    const model = writeModel();
    const subject = await openOnnx({ model });
    writeFileSync(join(model, 'model.onnx'), writeOnnx(bagGraph(votes({ attack: -2, b: 1 }))));
    expect(await subject.session.unchanged()).toBe(false);
    await expect(subject.measure([{ text: 'a' }])).rejects.toThrow('changed');
  });
});

describe('a plan', () => {
  it('runs each distinct token input once, and answers in order from several workers', async () => {
    const run = vi.spyOn(Pool.prototype, 'run');
    const rows = [...texts(900), ...texts(900).map(({ text }) => ({ text: ` ${text}\n` }))];
    const outcomes = await (
      await openOnnx({ model: writeModel() })
    ).measure(rows, { tuning: { workers: 2, threads: 1, batch: 1 } });
    expect(run).toHaveBeenCalledTimes(900);
    expect(outcomes.map(({ cell, logits }) => [cell.index, logits[1]])).toEqual(
      rows.map(({ text }, index) => [index, 0.25 * (text.split('a').length - 1)]),
    );
  });

  it('resumes in the batches of an unbroken run', async () => {
    // Without the mask, padding counts, so a logit shows how long its longest neighbour was.
    const bag = bagGraph(votes({ '[PAD]': 1 }));
    const graph = {
      ...bag,
      nodes: [bag.nodes[0], node('ReduceSum', ['votes', 'token_axis'], 'logits', { keepdims: 0 })],
    };
    const subject = await openOnnx({ model: writeModel(graph) });
    const tuning = { workers: 1, threads: 1, batch: 8 };
    const unbroken = await subject.measure(texts(300), { tuning });
    expect(new Set(unbroken.map(({ score }) => score)).size).toBeGreaterThan(2);
    const wanted = ({ index }) => index > 100 && index % 3 === 0;
    expect(await subject.measure(texts(300), { tuning, wanted })).toEqual(
      unbroken.filter(({ cell }) => wanted(cell)),
    );
  });

  it('ends early on Ctrl-C with whole answers only, and closes', async () => {
    const stop = new AbortController();
    const { session, job } = await openOnnx({ model: writeModel() }, { signal: stop.signal });
    const plan = job(texts(20_000), { tuning: { workers: 2, threads: 1, batch: 1 } });
    const input = (cell) => {
      if (cell.index === 2000) stop.abort();
      return plan.input(cell);
    };
    const outcomes = (await Array.fromAsync(session.measure({ ...plan, input }))).flat();
    expect(outcomes.length).toBeGreaterThan(1000);
    expect(outcomes.length).toBeLessThan(2000);
    expect(outcomes.every(({ status }) => status === 'done')).toBe(true);
  });

  it('passes on a failure to read a row', async () => {
    const { session, job } = await openOnnx({ model: writeModel() });
    const plan = job(texts(400));
    const input = (cell) => (cell.index > 200 ? JSON.parse('{') : plan.input(cell));
    await expect(Array.fromAsync(session.measure({ ...plan, input }))).rejects.toThrow(SyntaxError);
  });
});
