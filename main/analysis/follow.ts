import type { MeasuredCell } from '../base/cells.ts';
import type { Entry } from '../base/chain.ts';
import { at, distinct } from '../base/lists.ts';
import { attemptReader, gradeCells, unmeasured } from './cells.ts';
import type { RunView } from './run-view.ts';
import { subjectsOf } from './stored-rig.ts';

/** A run's cells, read from its chain a piece at a time, so that a screen can show a large or live run. */
export interface FollowedRun {
  /** For the rig and the raw bytes. Its status and figures may be stale. */
  view: RunView;
  /** Every planned cell. One that has not been read yet looks missing. */
  cells: MeasuredCell[];
  /** The last entry that was read. */
  seq: number;
  /** Reads on until the chain's end (true) or until `mayGoOn` says no (false). */
  catchUp(mayGoOn: () => boolean): boolean;
  /** When the newest segment began, and how many attempts it had made by when. */
  pace: { since: string; until: string; attempts: number } | null;
  /** The cells attempted last, newest first. */
  latest: MeasuredCell[];
  /** Changes whenever the cell at this index does. */
  revisions: Uint32Array;
}

const LATEST = 6;

export function followRun(view: RunView): FollowedRun {
  const { records, run, rig, protocol } = view;
  const cells = protocol.plan(rig, subjectsOf(rig, run)).map(unmeasured);
  const read = attemptReader(records, rig, run);

  const apply = (entry: Entry): number[] => {
    if (entry.type === 'segment') followed.pace = { since: entry.at, until: entry.at, attempts: 0 };
    if (entry.type === 'void') {
      for (const index of entry.cells) Object.assign(at(cells, index), { status: 'error', output: null });
      return entry.cells;
    }
    if (entry.type !== 'attempt') return [];
    read(at(cells, entry.cell), entry);
    if (followed.pace)
      followed.pace = { ...followed.pace, until: entry.at, attempts: followed.pace.attempts + 1 };
    return [entry.cell];
  };

  const regrade = (changed: Set<number>): void => {
    const touched = cells.filter(
      ({ index, baseline }) => changed.has(index) || (baseline !== null && changed.has(baseline)),
    );
    gradeCells(rig, touched, (index) => cells[index]);
    for (const { index } of touched) followed.revisions[index] = followed.seq;
    for (const { cell: index, points, reason } of view.analyses.at(-1)?.overrules ?? []) {
      const cell = at(cells, index);
      if (!cell.grade || !protocol.overrule) continue;
      cell.overruled = { grade: cell.overruled?.grade ?? cell.grade, reason };
      cell.grade = protocol.overrule(cell.overruled.grade, points);
    }
  };

  const followed: FollowedRun = {
    view,
    cells,
    seq: 0,
    pace: null,
    latest: [],
    revisions: new Uint32Array(cells.length),
    catchUp(mayGoOn) {
      const changed = new Set<number>();
      let whole = true;
      for (const chained of records.entries(run.id, followed.seq)) {
        if (changed.size > 0 && !(whole = mayGoOn())) break;
        followed.seq = chained.seq;
        for (const index of apply(JSON.parse(chained.body) as Entry)) changed.add(index);
      }
      if (changed.size === 0) return whole;
      regrade(changed);
      const newest = [...changed].slice(-LATEST).map((index) => at(cells, index));
      followed.latest = distinct([...newest.reverse(), ...followed.latest]).slice(0, LATEST);
      return whole;
    },
  };
  return followed;
}
