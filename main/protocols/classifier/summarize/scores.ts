import { at } from '../../../base/lists.ts';
import type { ScoredRow } from '../../../stats/ranking.ts';
import type { LabelledRow } from '../rows.ts';
import type { ClassifierCell, ClassifierRig } from '../shapes.ts';
import { thresholder, variantsOf } from '../subjects.ts';

/** What one subject said about all rows in one variant. */
export interface Series {
  subject: string;
  variant: string;
  /** From the one that an output brings, if any, to the one that holds. */
  thresholdFor: (fitted: number | undefined) => number;
  /** By the row's position; absent where the cell is not done. */
  cells: (ClassifierCell | undefined)[];
}

/** In the order of the rig, for the subjects that have planned cells. */
export function collectSeries(rig: ClassifierRig, cells: readonly ClassifierCell[], rows: number): Series[] {
  const bySubject = new Map<string, Map<string, Series['cells']>>();
  for (const cell of cells) {
    const byVariant = bySubject.get(cell.subject) ?? new Map<string, Series['cells']>();
    const byPosition = byVariant.get(cell.variant) ?? new Array<ClassifierCell | undefined>(rows);
    if (cell.status === 'done') byPosition[cell.position] = cell;
    bySubject.set(cell.subject, byVariant.set(cell.variant, byPosition));
  }
  return rig.roster.flatMap((subject) =>
    variantsOf(rig, subject).flatMap((variant) => {
      const found = bySubject.get(subject.name)?.get(variant);
      const thresholdFor = thresholder(rig, subject.name);
      return found ? [{ subject: subject.name, variant, thresholdFor, cells: found }] : [];
    }),
  );
}

/** A source or a pool. */
export interface Scope {
  name: string;
  rows: LabelledRow[];
  /** Beside `rows`: each one's cluster, counted from 0. */
  clusterOfRow: number[];
  clusters: number;
}

export function scopeOf(name: string, rows: LabelledRow[]): Scope {
  const numbers = new Map<string, number>();
  const clusterOfRow = rows.map(({ cluster }) => {
    const number = numbers.get(cluster) ?? numbers.size;
    numbers.set(cluster, number);
    return number;
  });
  return { name, rows, clusterOfRow, clusters: numbers.size };
}

export type ScoreAt = (position: number) => { score: number; threshold: number } | undefined;

/** The scope's rows for which `scoreAt` has a score. */
export function scoredRows(scope: Scope, scoreAt: ScoreAt): ScoredRow[] {
  const rows: ScoredRow[] = [];
  scope.rows.forEach(({ position, positive }, index) => {
    const scored = scoreAt(position);
    if (scored)
      rows.push({
        score: scored.score,
        threshold: scored.threshold,
        positive,
        cluster: at(scope.clusterOfRow, index),
      });
  });
  return rows;
}

export function scoresOf({ cells, thresholdFor }: Series): ScoreAt {
  return (position) => {
    const output = cells[position]?.output;
    return output ? { score: output.score, threshold: thresholdFor(output.threshold) } : undefined;
  };
}

export function doneCells(series: Series, scope: Scope): ClassifierCell[] {
  return scope.rows.flatMap(({ position }) => series.cells[position] ?? []);
}
