import { at } from '../../../base/lists.ts';
import type { ScoredRow } from '../stats/ranking.ts';
import type { LabelledRow } from '../../../protocols/classifier/rows.ts';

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
