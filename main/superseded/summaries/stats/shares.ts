/** Shares of passed cells, with intervals from resampling whole clusters. */
import { at } from '../../../base/lists.ts';
import { addWeighted, estimateOf, intervalOf, resampleClusters, type Resampling } from './bootstrap.ts';
import { createRandom } from '../../../stats/random.ts';

export interface Bounds {
  low: number;
  high: number;
}

/** A part of a ratio that belongs to one cluster. */
export type Term = [cluster: number, numerator: number, denominator: number];

const RESAMPLES = 1000;

/** Seeded, so that every figure over the same clusters gets the same draws. */
export function standardResampling(clusters: number): Resampling {
  return resampleClusters(clusters, RESAMPLES, createRandom(1, 'clusters', clusters));
}

/** The sum of numerators over that of denominators. Null for nothing; without an interval for a single cluster. */
export function ratioOf(
  terms: Iterable<Term>,
  resampling: Resampling,
): { value: number | null; interval: Bounds | null; clusters: number } {
  const [above, below] = [new Float64Array(resampling.draws), new Float64Array(resampling.draws)];
  const seen = new Set<number>();
  for (const [cluster, numerator, denominator] of terms) {
    if (denominator === 0) continue;
    seen.add(cluster);
    if (numerator !== 0) addWeighted(above, resampling, cluster, numerator);
    addWeighted(below, resampling, cluster, denominator);
  }
  const draws = above.map((numerator, draw) => numerator / at(below, draw));
  const interval = seen.size > 1 ? intervalOf(draws) : null;
  return {
    value: estimateOf(draws),
    interval: interval && { low: interval[0], high: interval[1] },
    clusters: seen.size,
  };
}

/** Where all pass or none does, every resample agrees. The interval is then Clopper and Pearson's over the clusters. */
export function shareOf(
  terms: Iterable<Term>,
  resampling: Resampling,
): { value: number | null; interval: Bounds | null } {
  const { value, interval, clusters } = ratioOf(terms, resampling);
  if (value !== 0 && value !== 1) return { value, interval };
  const bound = 0.025 ** (1 / clusters);
  return { value, interval: value === 1 ? { low: bound, high: 1 } : { low: 0, high: 1 - bound } };
}

/**
 * The true difference that a paired test at 5% finds four times in five, if the two sides disagree on half of the
 * clusters, as two independent ones that pass half of them do.
 */
