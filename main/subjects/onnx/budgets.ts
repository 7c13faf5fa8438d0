/** The arithmetic of fitting fields into a model's length. */
import { at, sum } from '../../base/lists.ts';
import type { Part } from './settings.ts';

/** Tokens from `start` up to, but without, `end`. */
export type Range = readonly [start: number, end: number];

export interface Demand {
  total: number;
  budget: number | null;
}

/** How many tokens each field keeps. Fields with a budget are served first; the others share the rest. */
export function allot(demands: readonly Demand[], room: number): number[] {
  const budgeted = share(
    demands.map(({ total, budget }) => Math.min(total, budget ?? 0)),
    Math.max(0, room),
  );
  const free = share(
    demands.map(({ total, budget }) => (budget === null ? total : 0)),
    Math.max(0, room - sum(budgeted)),
  );
  return budgeted.map((tokens, index) => tokens + at(free, index));
}

/** Equal shares, with what a short field does not need going to the longer ones. */
function share(wishes: number[], room: number): number[] {
  if (sum(wishes) <= room) return wishes;
  const shares = wishes.map(() => 0);
  const shortestFirst = [...wishes.entries()].sort(([, left], [, right]) => left - right);
  let left = room;
  for (const [rank, [index, wish]] of shortestFirst.entries()) {
    const tokens = Math.min(wish, Math.floor(left / (wishes.length - rank)));
    shares[index] = tokens;
    left -= tokens;
  }
  return shares;
}

export function keptRanges(total: number, kept: number, keep: Part['keep']): Range[] {
  if (kept >= total || keep === 'head') return [[0, Math.min(kept, total)]];
  if (keep === 'tail') return [[total - kept, total]];
  return [
    [0, Math.ceil(kept / 2)],
    [total - Math.floor(kept / 2), total],
  ];
}

/** As the `stride` of Python's `tokenizers` cuts them: the last window may be shorter. */
export function windowRanges(total: number, size: number, overlap: number): Range[] {
  const step = Math.max(1, size - overlap);
  const ranges: Range[] = [[0, Math.min(size, total)]];
  for (let start = step; size > 0 && start - step + size < total; start += step)
    ranges.push([start, Math.min(start + size, total)]);
  return ranges;
}
