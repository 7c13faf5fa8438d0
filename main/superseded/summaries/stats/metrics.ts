import { at } from '../../../base/lists.ts';
import type { Draws, Resampling } from './bootstrap.ts';
import { type Confusion, RATES as KEPT } from '../../../stats/confusion.ts';
import { aurocDraws, labelTotals, rank, recallAtRateDraws, type ScoredRow } from './ranking.ts';

const RATES = {
  ...KEPT,
  precision: ({ tp, fp }: Confusion): number => tp / (tp + fp),
  recall: ({ tp, fn }: Confusion): number => tp / (tp + fn),
  specificity: ({ fp, tn }: Confusion): number => tn / (tn + fp),
  falseAlarmRate: ({ fp, tn }: Confusion): number => fp / (tn + fp),
};
type Rate = keyof typeof RATES;

export type Metric = Rate | 'auroc' | 'recallAtFalseAlarmRate';

export const METRICS = [
  'precision',
  'recall',
  'specificity',
  'f1',
  'balancedAccuracy',
  'auroc',
  'falseAlarmRate',
  'recallAtFalseAlarmRate',
] as const satisfies Metric[];

export interface OperatingPoint {
  /** A score at or above it is positive. */
  threshold: number;
  /** The rate at which `recallAtFalseAlarmRate` is read. */
  falseAlarmRate: number;
}

export interface Evaluation {
  confusion: Confusion;
  draws: Record<Metric, Draws>;
}

/** Every metric of the rows, as they are and in each resample. */
export function evaluate(
  rows: readonly ScoredRow[],
  point: OperatingPoint,
  resampling: Resampling,
): Evaluation {
  const ranking = rank(rows);
  const side = (isFlagged: boolean): ScoredRow[] =>
    rows.filter(({ score, threshold = point.threshold }) => score >= threshold === isFlagged);
  const [flagged, passed] = [labelTotals(side(true), resampling), labelTotals(side(false), resampling)];
  const confusions = Array.from(flagged.positives, (tp, draw) => ({
    tp,
    fp: at(flagged.negatives, draw),
    fn: at(passed.positives, draw),
    tn: at(passed.negatives, draw),
  }));
  const each = (figure: (confusion: Confusion) => number): Draws => new Float64Array(confusions.map(figure));
  const totals = { positives: each(({ tp, fn }) => tp + fn), negatives: each(({ fp, tn }) => fp + tn) };
  return {
    confusion: at(confusions, 0),
    draws: {
      precision: each(RATES.precision),
      recall: each(RATES.recall),
      specificity: each(RATES.specificity),
      f1: each(RATES.f1),
      balancedAccuracy: each(RATES.balancedAccuracy),
      falseAlarmRate: each(RATES.falseAlarmRate),
      auroc: aurocDraws(ranking, resampling, totals),
      recallAtFalseAlarmRate: recallAtRateDraws(ranking, resampling, totals, point.falseAlarmRate),
    },
  };
}

/** For rows that need no intervals: every row once, and no resample. */
export function asObserved(clusters: number): Resampling {
  return { clusters, draws: 1, weights: new Uint8Array(clusters).fill(1) };
}
