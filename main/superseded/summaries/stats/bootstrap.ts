import { at } from '../../../base/lists.ts';
import type { Random } from '../../../stats/random.ts';

export type Interval = [low: number, high: number];

/**
 * How often each cluster counts in each draw. Draw 0 is the data as it is, so one computation gives a
 * figure and its resamples. Whatever is compared must share one `Resampling`.
 */
export interface Resampling {
  clusters: number;
  draws: number;
  /** At `cluster * draws + draw`, so that a row is added to all draws in one sweep. */
  weights: Uint8Array;
}

/** A figure in each draw; NaN where it is undefined. */
export type Draws = Float64Array;

/** A figure that is undefined in more resamples than this rests on one or two clusters. */
const MOST_UNDEFINED = 0.1;

export function resampleClusters(clusters: number, resamples: number, random: Random): Resampling {
  const draws = 1 + (clusters > 1 ? resamples : 0);
  // A byte is enough: the chance that a cluster is drawn 256 times is below 1/256!.
  const weights = new Uint8Array(clusters * draws);
  const counts = new Uint8Array(clusters).fill(1);
  for (let draw = 0; draw < draws; draw++) {
    for (let pick = 0; draw > 0 && pick < clusters; pick++) {
      const cluster = random.int(clusters);
      counts[cluster] = (counts[cluster] ?? 0) + 1;
    }
    for (let cluster = 0; cluster < clusters; cluster++)
      weights[cluster * draws + draw] = counts[cluster] ?? 0;
    counts.fill(0);
  }
  return { clusters, draws, weights };
}

/** Adds `amount` to each draw's total, as often as the draw holds the cluster. */
export function addWeighted(totals: Draws, resampling: Resampling, cluster: number, amount: number): void {
  const { draws, weights } = resampling;
  const start = cluster * draws;
  for (let draw = 0; draw < draws; draw++) {
    totals[draw] = (totals[draw] ?? 0) + amount * (weights[start + draw] ?? 0);
  }
}

/** The figure on the data as it is. */
export function estimateOf(draws: Draws): number | null {
  const estimate = at(draws, 0);
  return Number.isNaN(estimate) ? null : estimate;
}

/** The 95% percentile interval; null where too few resamples define the figure. */
export function intervalOf(draws: Draws): Interval | null {
  // A typed array sorts NaN last.
  const sorted = draws.subarray(1).toSorted();
  const defined = sorted.subarray(0, sorted.findLastIndex((value) => !Number.isNaN(value)) + 1);
  if (defined.length === 0 || defined.length < (1 - MOST_UNDEFINED) * (draws.length - 1)) return null;
  return [quantile(defined, 0.025), quantile(defined, 0.975)];
}

/** `a` − `b` draw by draw, which cancels what both owe to the choice of clusters. */
export function pairedDifference(a: Draws, b: Draws): Draws {
  return a.map((value, draw) => value - (b[draw] ?? NaN));
}

/** Linear between neighbours, as NumPy's default. */
export function quantile(sorted: Float64Array, share: number): number {
  const place = share * (sorted.length - 1);
  const below = at(sorted, Math.floor(place));
  return below + (at(sorted, Math.ceil(place)) - below) * (place - Math.floor(place));
}
