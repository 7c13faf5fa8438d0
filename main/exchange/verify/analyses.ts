import { figuresOf, gradeRun } from '../../analysis/analyse.ts';
import { courseOf } from '../../analysis/course.ts';
import { storedFigures } from '../../analysis/run-view.ts';
import { storedBytes, storedRig } from '../../analysis/stored-rig.ts';
import type { MeasuredCell } from '../../base/cells.ts';
import { canonicalJson } from '../../base/json.ts';
import type { RecordOf } from '../../base/records.ts';
import type { Records } from '../../base/store.ts';
import { rigbookVersion } from '../../install/layout.ts';
import { cellName, recordName } from '../payloads.ts';
import type { Findings } from './findings.ts';
import { describeMismatch, mismatches } from './same-figures.ts';

/** Compares a stored value with the recomputed one, and reports each difference at `place`. */
export type Comparer = (place: () => string, stored: unknown, recomputed: unknown) => void;

/** A later release may work out more figures than an earlier one stored; any other difference is an edit. */
export function comparerFor(records: Records, run: RecordOf<'run'>, findings: Findings): Comparer {
  let release: string | undefined;
  return (place, stored, recomputed) => {
    for (const mismatch of mismatches(stored, JSON.parse(JSON.stringify(recomputed)))) {
      release ??= courseOf(records, run.id).segments[0]?.rigbook ?? rigbookVersion();
      if (mismatch.stored === undefined && release !== rigbookVersion()) {
        const path = mismatch.path.replace(/\[\d+\]/g, '[]');
        findings.unchecked.add(`${path} of ${recordName(run)}: Rigbook ${release} did not store it.`);
      } else findings.fail(place(), describeMismatch(mismatch));
    }
  };
}

/** Grades a run again from its raw outputs, as far as an analysis covers it. Returns those cells. */
export function checkAnalysis(
  records: Records,
  run: RecordOf<'run'>,
  analysis: RecordOf<'analysis'>,
  findings: Findings,
): MeasuredCell[] {
  const where = `${recordName(run)}, analysis ${analysis.number}`;
  const rig = storedRig(records, run.study, analysis.rig);
  const { cells, head } = gradeRun(records, run, rig, analysis.overrules, analysis.head.seq);
  if (head.seq < analysis.head.seq) {
    findings.fail(where, `It covers ${analysis.head.seq} entries, but the chain ends after ${head.seq}.`);
    return cells;
  }
  const compare = comparerFor(records, run, findings);
  const grades = linesOf(storedBytes(records, run.study, analysis.grades));
  for (const cell of cells) {
    const line = grades.next().value ?? '"no line"';
    if (line !== canonicalJson(cell.grade))
      compare(() => `${where}, grade of ${cellName(cell.index, cell)}`, JSON.parse(line), cell.grade);
  }
  if (!grades.next().done) findings.fail(where, 'It has more grades than the run has cells.');
  const [stored, recomputed] = [storedFigures(records, analysis), figuresOf(rig, cells)];
  compare(() => `${where}, counts of cells`, stored.counts, recomputed.counts);
  compare(() => `${where}, figures`, stored.summary, recomputed.summary);
  compare(() => `${where}, figures before overrules`, stored.graderSummary, recomputed.graderSummary);
  if (head.link !== analysis.head.link)
    findings.fail(
      where,
      `It was made from another chain: cells up to entry ${head.seq} were edited or moved.`,
    );
  return cells;
}

function* linesOf(bytes: Uint8Array): Generator<string, undefined> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  for (let start = 0; start < buffer.length;) {
    const found = buffer.indexOf(10, start);
    const end = found < 0 ? buffer.length : found;
    yield buffer.toString('utf8', start, end);
    start = end + 1;
  }
}
