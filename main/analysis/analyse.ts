import type { CellCounts, MeasuredCell } from '../base/cells.ts';
import type { ChainHead } from '../base/chain.ts';
import { badInput } from '../base/errors.ts';
import { canonicalJson } from '../base/json.ts';
import type { Overrule, RecordOf } from '../base/records.ts';
import type { Rig } from '../base/rig.ts';
import type { Records } from '../base/store.ts';
import { protocolOf } from '../protocols/registry.ts';
import { countCells, replayRun, type ReplayedRun } from './cells.ts';
import { remembering } from './sharing.ts';

export interface Figures {
  counts: CellCounts;
  summary: object;
  /** The figures by the grader alone; null when nothing was overruled. */
  graderSummary: object | null;
}

/** From raw bytes to grades. Runs, reports and `verify` all come through here. */
export function gradeRun(
  records: Records,
  run: RecordOf<'run'>,
  rig: Rig,
  overrules: readonly Overrule[],
  throughSeq?: number,
): ReplayedRun {
  const graded = records.reading(() => replayRun(records, run, rig, throughSeq));
  const protocol = protocolOf(rig.kind);
  for (const { cell: index, points, reason } of overrules) {
    const cell = graded.cells[index];
    if (!protocol.overrule) {
      throw badInput(
        `Grades of a ${rig.kind} study cannot be overruled.`,
        'Mend the rig and regrade, or add a note.',
      );
    }
    // A later grader may find that the cell was cut off, and then it has no grade.
    if (!cell?.grade) continue;
    cell.overruled = { grade: cell.overruled?.grade ?? cell.grade, reason };
    cell.grade = protocol.overrule(cell.overruled.grade, points);
  }
  return graded;
}

export function figuresOf(rig: Rig, cells: readonly MeasuredCell[]): Figures {
  const protocol = protocolOf(rig.kind);
  const byGrader = (cell: MeasuredCell): MeasuredCell =>
    cell.overruled ? { ...cell, grade: cell.overruled.grade, overruled: undefined } : cell;
  return {
    counts: countCells(cells),
    summary: protocol.summarize(rig, cells),
    graderSummary: cells.some((cell) => cell.overruled) ? protocol.summarize(rig, cells.map(byGrader)) : null,
  };
}

export interface Analysed extends Figures {
  head: ChainHead;
  /** The `grades` payload: a line of canonical JSON for each planned cell. */
  gradeLines: Uint8Array[];
}

/** What an analysis stores. It holds no cells, so that their memory is free for storing it. */
export function analyseRun(
  records: Records,
  run: RecordOf<'run'>,
  rig: Rig,
  overrules: readonly Overrule[],
): Analysed {
  const { cells, head } = gradeRun(records, run, rig, overrules);
  // Equal grades are one object, so most lines are too.
  const lineOf = remembering<unknown, Uint8Array>();
  const gradeLines = cells.map(({ grade }) => lineOf(grade, () => Buffer.from(`${canonicalJson(grade)}\n`)));
  return { ...figuresOf(rig, cells), head, gradeLines };
}
