import { binEdges, histogram, rocCurve, thinCurve } from '../../../stats/curves.ts';
import { scoredIn } from '../measures.ts';
import { placeOf, type RowScope } from './scopes.ts';
import type { Series } from './series.ts';
import type { Curves } from './summary.ts';

const BINS = 20;
/** Under a pixel of a chart. AUROC never comes from the thinned curve. */
const ROC_TOLERANCE = 0.002;

/** By subject: bins from 0 to 1, or wider where recorded scores lie outside. */
export function scoreEdgesOf(all: readonly Series[]): Map<string, number[]> {
  const edges = new Map<string, number[]>();
  for (const [subject, list] of Map.groupBy(all, (series) => series.subject)) {
    let [low, high] = [0, 1];
    for (const { scores } of list) {
      for (const score of scores) [low, high] = [Math.min(low, score), Math.max(high, score)];
    }
    edges.set(subject, binEdges(Math.floor(low), Math.ceil(high), BINS));
  }
  return edges;
}

export function curvesOf(series: Series, scope: RowScope, edges: readonly number[]): Curves {
  const rows = scoredIn(series, scope);
  const counts = (positive: boolean): number[] =>
    histogram(
      rows.filter((row) => row.positive === positive).map((row) => row.score),
      edges,
    );
  const rounded = (share: number): number => Math.round(share * 1e4) / 1e4;
  return {
    ...placeOf(series, scope),
    roc: thinCurve(rocCurve(rows), ROC_TOLERANCE).map(([x, y]) => [rounded(x), rounded(y)]),
    positives: counts(true),
    negatives: counts(false),
  };
}
