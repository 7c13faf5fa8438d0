import { followRun, type FollowedRun } from '../../analysis/follow.ts';
import { analysesOf, findRun } from '../../analysis/history.ts';
import { viewRun } from '../../analysis/run-view.ts';
import type { MeasuredCell } from '../../base/cells.ts';
import { sum } from '../../base/lists.ts';
import { createLocale } from '../../document/locale.ts';
import type { Context } from '../context.ts';

/** `measured` is a done cell to which right and wrong do not apply. */
export type Outcome = 'right' | 'wrong' | 'measured' | 'truncated' | 'error' | 'missing';

/** A followed run that remembers what is costly to find out about a cell. */
export interface BrowsedRun extends FollowedRun {
  outcome(cell: MeasuredCell): Outcome;
  /** Where the cell contains the lower-case text: `IN_OUTPUT`, `ELSEWHERE` (its key or input), or 0. */
  found(cell: MeasuredCell, text: string): number;
  /** Whether an earlier search for this text got as far as this cell. */
  hasSearched(cell: MeasuredCell, text: string): boolean;
}

export const ELSEWHERE = 1;
export const IN_OUTPUT = 2;

/** Beyond this many cells in memory, the runs opened longest ago are dropped. */
const KEPT_CELLS = 500_000;

/** Gives a run by its id, as far as it has been read. */
export function browseRun(context: Context, run: string): BrowsedRun {
  return context.kept(createCellBrowser)(run);
}

function createCellBrowser(context: Context): (run: string) => BrowsedRun {
  const kept = new Map<string, { grading: string; browsed: BrowsedRun }>();
  return (prefix) => {
    const records = context.notebook();
    const run = findRun(records, prefix);
    const newest = analysesOf(records, run).at(-1);
    const grading = JSON.stringify([(newest ?? run).rig.hash, newest?.overrules ?? []]);
    const known = kept.get(run.id);
    // A chain shrinks only when its study is deleted and an older bundle of it is imported.
    const isCurrent =
      known?.grading === grading && known.browsed.seq <= (records.lastEntry(run.id)?.seq ?? 0);
    const browsed = isCurrent ? known.browsed : browse(followRun(viewRun(records, run)));
    kept.delete(run.id);
    for (const oldest of kept.keys()) {
      if (sum(kept.values().map((other) => other.browsed.cells.length)) > KEPT_CELLS) kept.delete(oldest);
    }
    kept.set(run.id, { grading, browsed });
    return browsed;
  };
}

function browse(followed: FollowedRun): BrowsedRun {
  const { view, revisions } = followed;
  const locale = createLocale('en');
  const remembering = <T>(compute: (cell: MeasuredCell) => T): ((cell: MeasuredCell) => T) => {
    const values = new Array<T | undefined>(revisions.length);
    const asOf = new Uint32Array(revisions.length);
    return (cell) => {
      const revision = revisions[cell.index] ?? 0;
      if (asOf[cell.index] !== revision) values[cell.index] = undefined;
      asOf[cell.index] = revision;
      return (values[cell.index] ??= compute(cell));
    };
  };
  let search = { text: '', finds: (_cell: MeasuredCell): number => 0, reached: -1 };
  const finder =
    (text: string) =>
    (cell: MeasuredCell): number => {
      if (holdsText(cell.output, text)) return IN_OUTPUT;
      return holdsText([cell.subject, cell.source, cell.item, cell.variant, view.input(cell)], text)
        ? ELSEWHERE
        : 0;
    };

  return Object.assign(followed, {
    outcome: remembering((cell): Outcome => {
      if (cell.status !== 'done') return cell.status;
      const { right } = view.protocol.glance(cell, locale);
      return right === null ? 'measured' : right ? 'right' : 'wrong';
    }),
    found(cell: MeasuredCell, text: string): number {
      if (search.text !== text) search = { text, finds: remembering(finder(text)), reached: -1 };
      search.reached = Math.max(search.reached, cell.index);
      return search.finds(cell);
    },
    hasSearched: (cell: MeasuredCell, text: string) => search.text === text && cell.index <= search.reached,
  });
}

function holdsText(value: unknown, text: string): boolean {
  if (typeof value === 'string') return value.toLowerCase().includes(text);
  return (
    typeof value === 'object' && value !== null && Object.values(value).some((part) => holdsText(part, text))
  );
}
