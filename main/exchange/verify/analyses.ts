import { figuresOf, storedFigures } from '../../analysis/figures.ts';
import { gradedCells } from '../../analysis/graded-cells.ts';
import { Replay } from '../../analysis/replay.ts';
import { storedGrades, storedRig } from '../../analysis/stored-rig.ts';
import type { MeasuredCell } from '../../base/cells.ts';
import { digestOfJson } from '../../base/hash.ts';
import { canonicalJson } from '../../base/json.ts';
import { cellName, recordName } from '../../base/record-names.ts';
import type { RecordOf } from '../../base/records.ts';
import type { Records } from '../../base/store.ts';
import { rigbookVersion } from '../../install/layout.ts';
import type { Discrepancies } from './discrepancies.ts';
import { describeMismatch, mismatches } from './same-figures.ts';

/** A run whose whole chain has been checked. */
export interface ReplayedRun {
  records: Records;
  run: RecordOf<'run'>;
  replay: Replay;
}

/** Compares a stored value with the recomputed one, and reports each difference at `place`. */
export type Comparer = (place: () => string, stored: unknown, recomputed: unknown) => void;

/** Release 0.2.0 stored analyses both without and with these figures. */
const ADDED_FIGURES = [
  'speed',
  'alarms',
  'thresholds',
  'slices',
  'calibration',
  'atPrevalence',
  'conversations',
  'rowChanges',
  'carried',
];

/** A later release may work out more figures than an earlier one stored; any other difference is an edit. */
export function comparerFor(
  run: RecordOf<'run'>,
  { timeline }: Replay,
  discrepancies: Discrepancies,
): Comparer {
  const release = timeline.segments[0]?.rigbook ?? rigbookVersion();
  return (place, stored, recomputed) => {
    for (const mismatch of mismatches(stored, JSON.parse(JSON.stringify(recomputed)))) {
      const isAdded =
        release !== rigbookVersion() || (release === '0.2.0' && ADDED_FIGURES.includes(mismatch.path));
      if (mismatch.stored === undefined && isAdded) {
        const path = mismatch.path.replace(/\[\d+\]/g, '[]');
        discrepancies.unchecked.add(`${path} of ${recordName(run)}: Rigbook ${release} did not store it.`);
      } else discrepancies.fail(place(), describeMismatch(mismatch));
    }
  };
}

/** Grades a run again from its raw outputs, as far as an analysis covers it. `onCell` sees each of those cells. */
export function checkAnalysis(
  { records, run, replay: whole }: ReplayedRun,
  analysis: RecordOf<'analysis'>,
  discrepancies: Discrepancies,
  onCell?: (cell: MeasuredCell) => void,
): void {
  const where = `${recordName(run)}, analysis ${analysis.number}`;
  const { seq, link } = analysis.head;
  if (whole.head.seq < seq)
    return discrepancies.fail(where, `It covers ${seq} entries, but the chain ends after ${whole.head.seq}.`);
  const rig = storedRig(records, run.study, analysis.rig);
  const replay = whole.head.seq === seq ? whole : new Replay(records, run, rig).advance(seq);
  const cells = gradedCells(records, run, rig, replay, analysis.overrules);
  const compare = comparerFor(run, whole, discrepancies);
  const grades = storedGrades(records, analysis);
  const recomputed = figuresOf(
    rig,
    () => cells.values(),
    (cell) => {
      const line = grades.next().value ?? '"no line"';
      if (line !== canonicalJson(cell.grade))
        compare(() => `${where}, grade of ${cellName(cell.index, cell)}`, JSON.parse(line), cell.grade);
      onCell?.(cell);
    },
  );
  if (!grades.next().done) discrepancies.fail(where, 'It has more grades than the run has cells.');
  compare(() => `${where}, counts of cells`, analysis.cells, recomputed.counts);
  for (const [key, what] of [
    ['summary', 'figures'],
    ['graderSummary', 'figures before overrules'],
  ] as const) {
    const figures = recomputed[key];
    // Only figures that differ somewhere are compared field by field.
    if ((figures && digestOfJson(figures)) !== analysis[key])
      compare(() => `${where}, ${what}`, storedFigures(records, analysis)[key], figures);
  }
  if (replay.head.link !== link)
    discrepancies.fail(
      where,
      `It was made from another chain: cells up to entry ${seq} were edited or moved.`,
    );
}
