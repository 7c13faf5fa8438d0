import { estimateOf, intervalOf, pairedDifference, type Draws, type Interval } from '../stats/bootstrap.ts';
import type { Confusion } from '../../../stats/confusion.ts';
import { METRICS, type Evaluation, type Metric } from '../stats/metrics.ts';
import { COMPARED, type Absence, type Compared, type Figures, type Scorecard } from './summary.ts';

export function rowsIn({ tp, fp, fn, tn }: Confusion): number {
  return tp + fp + fn + tn;
}

export function scorecardOf({ confusion, draws }: Evaluation): Scorecard {
  return { n: rowsIn(confusion), ...confusion, ...figuresOf(METRICS, (metric) => draws[metric], confusion) };
}

/** `a` − `b`, which were evaluated on the same rows and resamples. */
export function differenceOf(a: Evaluation, b: Evaluation): Figures<Compared> & { n: number } {
  const drawsOf = (metric: Compared): Draws => pairedDifference(a.draws[metric], b.draws[metric]);
  return { n: rowsIn(a.confusion), ...figuresOf(COMPARED, drawsOf, a.confusion) };
}

function figuresOf<M extends Metric>(
  metrics: readonly M[],
  drawsOf: (metric: M) => Draws,
  confusion: Confusion,
): Figures<M> {
  const figures: Record<string, number | Absence | null> = {};
  const intervals: Partial<Record<Metric, Interval>> = {};
  for (const metric of metrics) {
    const draws = drawsOf(metric);
    const estimate = estimateOf(draws);
    const interval = estimate === null ? null : intervalOf(draws);
    figures[metric] = estimate;
    if (estimate === null) figures[`${metric}Reason`] = absenceOf(metric, confusion);
    if (interval) intervals[metric] = interval;
  }
  return { ...figures, intervals } as unknown as Figures<M>;
}

function absenceOf(metric: Metric, confusion: Confusion): Absence {
  if (rowsIn(confusion) === 0) return 'no graded cells';
  if (metric === 'precision') return 'no positive predictions';
  if (metric === 'f1') return 'no positive rows or predictions';
  return confusion.tp + confusion.fn === 0 ? 'no positive rows' : 'no negative rows';
}
