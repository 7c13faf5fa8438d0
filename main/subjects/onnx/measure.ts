/** Runs a plan through the pool: tokenizing runs ahead of inference, and inference ahead of storing. */
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { PlannedCell } from '../../base/cells.ts';
import { messageOf } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import type { RowInput } from '../../base/rows.ts';
import type { Workload, Measurement } from '../driver.ts';
import { carrierOf } from './carried.ts';
import type { Answer } from './messages.ts';
import { failedMeasurement, measurementOf } from './measurement.ts';
import type { Packer } from './packing.ts';
import type { Pool } from './pool.ts';
import { encodeRequest } from './raw.ts';
import type { ScoreForm } from './settings.ts';

/** Blocks fix the batches, so a change of these two changes what a locked batch size means. */
const BLOCK_CELLS = 64;
const BATCHES_PER_BLOCK = 8;

const BLOCKS_AHEAD = 8;
const YIELD_MILLISECONDS = 200;
const REMEMBERED_INPUTS = 400_000;

export interface Engine {
  packer: Packer;
  pool: Pool;
  score: ScoreForm;
}

interface Prepared {
  cell: PlannedCell;
  request: Uint8Array;
  facts: JsonObject;
  /** The tokenizer's words, if it failed. */
  failure?: string;
}

/** Null for a cell that was called off. */
type Pending = Promise<Measurement | null>;
type Submit = (block: readonly Prepared[]) => Promise<Answer>[];

export async function* measureCells(
  engine: Engine,
  workload: Workload<RowInput>,
  batch: number,
  signal: AbortSignal,
): AsyncGenerator<Measurement[]> {
  const { pool } = engine;
  const submit = batch === 1 ? submitSingly(pool) : submitInBatches(pool, batch);
  const carried = await carrierOf(pool, workload.earlier);
  const blocks = blocksOf(workload, batch);
  const ahead: Promise<Pending[]>[] = [];
  let stopped = signal.aborted;
  const stop = (): void => {
    stopped = true;
    pool.callOff();
  };

  async function start(
    cells: readonly PlannedCell[],
    previous: Promise<unknown> | undefined,
  ): Promise<Pending[]> {
    const [block] = await Promise.all([
      Promise.all(cells.map((cell) => prepare(engine, workload, cell))),
      previous,
    ]);
    if (stopped) return [];
    const known = block.map(({ request, failure }) => (failure === undefined && carried?.(request)) || null);
    const usable = block.filter(({ failure }, place) => failure === undefined && !known[place]);
    const answers = submit(usable).map(awaitedLater).values();
    return block.flatMap((prepared, place) => {
      const own = known[place];
      Object.assign(prepared.facts, own?.facts);
      const answer = own
        ? Promise.resolve(own.response)
        : prepared.failure === undefined
          ? answers.next().value
          : undefined;
      return workload.wanted(prepared.cell) ? [awaitedLater(finish(engine, prepared, answer))] : [];
    });
  }

  signal.addEventListener('abort', stop);
  try {
    let measurements: Measurement[] = [];
    let due = performance.now() + YIELD_MILLISECONDS;
    for (;;) {
      for (const cells of stopped ? [] : take(blocks, BLOCKS_AHEAD - ahead.length))
        ahead.push(awaitedLater(start(cells, ahead.at(-1))));
      const block = await ahead.shift();
      if (!block) break;
      for (const pending of block) {
        const measurement = await pending;
        if (measurement) measurements.push(measurement);
        if (measurements.length === 0 || performance.now() < due) continue;
        yield measurements;
        [measurements, due] = [[], performance.now() + YIELD_MILLISECONDS];
      }
    }
    if (measurements.length > 0) yield measurements;
  } finally {
    signal.removeEventListener('abort', stop);
    stop();
  }
}

/** `Iterator.take` would close the iterator. */
function* take<T>(items: Iterator<T>, most: number): Generator<T> {
  for (let taken = 0; taken < most; taken++) {
    const next = items.next();
    if (next.done) return;
    yield next.value;
  }
}

/** Keeps Node from ending the process over a rejection whose turn to be awaited has not come. */
function awaitedLater<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => undefined);
  return promise;
}

/**
 * Whole rows, cut from the whole plan. In batches a score can depend on its neighbours, so a block with
 * any wanted cell is run entire, as it is in an unbroken run.
 */
function* blocksOf(workload: Workload<RowInput>, batch: number): Generator<PlannedCell[]> {
  const size = Math.max(BLOCK_CELLS, batch * BATCHES_PER_BLOCK);
  let block: PlannedCell[] = [];
  const isWanted = (): boolean => block.some((cell) => workload.wanted(cell));
  for (const cell of workload.cells) {
    if (block.length >= size && cell.position !== block.at(-1)?.position) {
      if (isWanted()) yield block;
      block = [];
    }
    if (batch > 1 || workload.wanted(cell)) block.push(cell);
  }
  if (isWanted()) yield block;
}

async function prepare(
  { packer }: Engine,
  workload: Workload<RowInput>,
  cell: PlannedCell,
): Promise<Prepared> {
  const row = workload.input(cell);
  try {
    const packed = await packer.pack(row);
    return { cell, request: encodeRequest(packed), facts: { ...packed.facts } };
  } catch (error) {
    const request = encodeRequest({ layout: 'single', sequences: [] });
    return { cell, request, facts: {}, failure: messageOf(error) };
  }
}

async function finish({ score }: Engine, prepared: Prepared, pending: Promise<Answer> | undefined): Pending {
  const { cell, request, facts, failure } = prepared;
  if (!pending) return failedMeasurement({ cell, request, facts }, 'tokenizer-failed', failure ?? '');
  const answer = await pending;
  return answer && measurementOf({ cell, request, facts }, answer, score);
}

function keyOf(request: Uint8Array): string {
  return hash('sha256', request, 'base64');
}

/** Alone, an input always gets the same logits, so they are remembered across the whole plan. */
function submitSingly(pool: Pool): Submit {
  const running = new Map<string, Promise<Answer>>();
  // As text, since a typed array weighs ten times as much as the few bytes in it.
  const answered = new LRUCache<string, string>({ maxSize: REMEMBERED_INPUTS, sizeCalculation: () => 1 });
  async function run(request: Uint8Array, key: string): Promise<Answer> {
    const [answer = null] = await pool.run({ requests: [request], batch: 1 });
    if (answer instanceof Uint8Array) answered.set(key, Buffer.from(answer).toString('latin1'));
    running.delete(key);
    return answer;
  }
  return (block) =>
    block.map(({ request }) => {
      const key = keyOf(request);
      const known = answered.get(key);
      if (known !== undefined) return Promise.resolve(Buffer.from(known, 'latin1'));
      const answer = running.get(key) ?? run(request, key);
      running.set(key, answer);
      return answer;
    });
}

/** A block's distinct inputs, sorted by length so that little is padded. */
function submitInBatches(pool: Pool, batch: number): Submit {
  return (block) => {
    const keyed = block.map(({ request }) => [keyOf(request), request] as const);
    const sorted = [...new Map(keyed)].sort(([, left], [, right]) => left.length - right.length);
    const places = new Map<string, number>(sorted.map(([key], place) => [key, place]));
    const batches: Promise<Answer[]>[] = [];
    for (let first = 0; first < sorted.length; first += batch)
      batches.push(
        pool.run({ requests: sorted.slice(first, first + batch).map(([, request]) => request), batch }),
      );
    return keyed.map(async ([key]) => {
      const place = places.get(key) ?? -1;
      return at(await at(batches, Math.floor(place / batch)), place % batch);
    });
  };
}
