import type { MeasuredCell } from '../../base/cells.ts';
import { at } from '../../base/lists.ts';
import type { BrowsedRun, Outcome } from './cell-browser.ts';

export type OutcomeCounts = Record<Outcome, number>;

/** One cell, or in a large run some neighbours in the plan. */
export interface Tile {
  /** The index of its first cell. */
  index: number;
  label: string;
  size: number;
  /** Only the outcomes that occur. */
  counts: Partial<OutcomeCounts>;
}

export interface RunGrid {
  planned: number;
  counts: OutcomeCounts;
  cellsPerTile: number;
  subjects: { name: string; planned: number; attempted: number; tiles: Tile[] }[];
  /** At the pace of the newest segment; null until it has one. */
  secondsLeft: number | null;
}

const MOST_TILES = 1500;
const MOST_TILES_PER_SUBJECT = 300;
/** The first cells include loading a model. */
const ATTEMPTS_FOR_A_PACE = 3;

export function gridOf(run: BrowsedRun): RunGrid {
  const { cells, pace } = run;
  const bySubject = [...Map.groupBy(cells, (cell) => cell.subject)];
  const largest = Math.max(...bySubject.map(([, own]) => own.length));
  const cellsPerTile = Math.ceil(Math.max(cells.length / MOST_TILES, largest / MOST_TILES_PER_SUBJECT, 1));
  const counts: OutcomeCounts = { right: 0, wrong: 0, measured: 0, truncated: 0, error: 0, missing: 0 };

  const tileOf = (members: MeasuredCell[]): Tile => {
    const { index, item, variant, pass } = at(members, 0);
    const label = members.length === 1 ? `${item} · ${variant === 'original' ? pass : variant}` : variant;
    const tile: Tile = { index, label, size: members.length, counts: {} };
    for (const cell of members) {
      const outcome = run.outcome(cell);
      tile.counts[outcome] = (tile.counts[outcome] ?? 0) + 1;
      counts[outcome]++;
    }
    return tile;
  };
  const subjects = bySubject.map(([name, own]) => {
    const missingBefore = counts.missing;
    const tiles = Array.from({ length: Math.ceil(own.length / cellsPerTile) }, (_, tile) =>
      tileOf(own.slice(tile * cellsPerTile, (tile + 1) * cellsPerTile)),
    );
    return { name, planned: own.length, attempted: own.length - (counts.missing - missingBefore), tiles };
  });

  const secondsLeft =
    pace && pace.attempts >= ATTEMPTS_FOR_A_PACE
      ? (counts.missing * (Date.parse(pace.until) - Date.parse(pace.since))) / pace.attempts / 1000
      : null;
  return { planned: cells.length, counts, cellsPerTile, subjects, secondsLeft };
}
