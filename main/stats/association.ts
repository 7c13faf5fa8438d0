/** Whether a yes-or-no feature goes with the label, where rows come in clusters. */
import { count, keptIn } from '../base/lists.ts';
import { outcomeOf, RATES } from './confusion.ts';

export interface Observation {
  holds: boolean;
  positive: boolean;
  cluster: number;
}

/** Of calling a row positive where the feature holds. NaN without both labels. */
export function balancedAccuracyOf(rows: readonly Observation[]): number {
  const confusion = { tp: 0, fp: 0, fn: 0, tn: 0 };
  for (const { holds, positive } of rows) confusion[outcomeOf(positive, holds)]++;
  return RATES.balancedAccuracy(confusion);
}

/**
 * The covariance in standard errors, were there none. Within a cluster its variance is that of permuting the labels.
 * Between clusters each counts once, so that a feature of a few tasks cannot pass for one of their many rows.
 */
export function associationZ(rows: readonly Observation[]): number {
  const clusters = new Map<number, { n: number; x: number; y: number; both: number }>();
  for (const { holds, positive, cluster } of rows) {
    const sums = keptIn(clusters, cluster, () => ({ n: 0, x: 0, y: 0, both: 0 }));
    sums.n++;
    sums.x += Number(holds);
    sums.y += Number(positive);
    sums.both += Number(holds && positive);
  }
  const [meanX, meanY] = [
    count(rows, ({ holds }) => holds) / rows.length,
    count(rows, ({ positive }) => positive) / rows.length,
  ];
  let [covariance, variance] = [0, 0];
  for (const { n, x, y, both } of clusters.values()) {
    const between = n * (x / n - meanX) * (y / n - meanY);
    covariance += both - (x * y) / n + between;
    variance += between ** 2 + (n > 1 ? (x * (1 - x / n) * y * (1 - y / n)) / (n - 1) : 0);
  }
  return variance > 0 ? covariance / Math.sqrt(variance) : 0;
}

/** An upper bound on the chance that a standard normal exceeds z, and a tight one beyond 2. */
export function tailBound(z: number): number {
  return z > 0 ? Math.min(1, Math.exp(-(z ** 2) / 2) / (z * Math.sqrt(2 * Math.PI))) : 1;
}
