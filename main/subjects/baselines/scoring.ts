import { setImmediate } from 'node:timers/promises';
import type { PlannedCell } from '../../base/cells.ts';
import { digestOfJson } from '../../base/hash.ts';
import { jsonBytes, parseJsonBytes, type JsonObject } from '../../base/json.ts';
import type { SubjectIdentity } from '../../base/rig.ts';
import type { RowInput, ScoreOutput } from '../../base/rows.ts';
import type { Fault, Job, Outcome } from '../driver.ts';

const CELLS_PER_LIST = 500;

/** The wanted cells in lists of one transaction each. The pause between them lets Ctrl-C through. */
export async function* wantedLists(job: Job<RowInput>, signal: AbortSignal): AsyncIterable<PlannedCell[]> {
  const wanted = job.cells.filter((cell) => job.wanted(cell));
  for (let start = 0; start < wanted.length && !signal.aborted; start += CELLS_PER_LIST) {
    yield wanted.slice(start, start + CELLS_PER_LIST);
    await setImmediate();
  }
}

export function scored(
  cell: PlannedCell,
  read: string,
  output: ScoreOutput,
  facts: JsonObject = {},
): Outcome {
  return { cell, status: 'done', request: Buffer.from(read), response: jsonBytes(output), facts };
}

export function unscored(cell: PlannedCell, read: string, fault: Omit<Fault, 'detail'>): Outcome {
  const detailed = { ...fault, detail: Buffer.from(fault.message) };
  return { cell, status: 'error', request: Buffer.from(read), response: null, facts: {}, fault: detailed };
}

export function decodeScore(response: Uint8Array): ScoreOutput {
  return parseJsonBytes<ScoreOutput>(response);
}

/** A baseline has no weights: its settings and the version of its method decide its scores. */
export function baselineIdentity(
  method: string,
  settings: JsonObject,
  details: Record<string, string>,
): SubjectIdentity {
  return { pinned: { method: digestOfJson({ method, settings }) }, runtime: null, details, unpinned: [] };
}
