/** Figures that depend on the order of scores, and on no threshold. */
import { at } from '../base/lists.ts';
import { ALPHA, clopperPearson, combined, effectiveSize, shareOf, type Statistic } from './intervals.ts';

export interface ScoredRow {
  score: number;
  positive: boolean;
  /** Its task, counted from 0. */
  cluster: number;
  /** Its own, in place of the common one. */
  threshold?: number;
}

/**
 * The chance that a positive row outscores a negative one, a tie counting half. Its variance is DeLong's, summed by
 * task as Obuchowski (1997) does.
 */
export function aurocOf(rows: readonly ScoredRow[], tasks: number): Statistic {
  const [positives, negatives] = [sortedScores(rows, true), sortedScores(rows, false)];
  const place = (among: Float64Array, score: number): number =>
    (countWhile(among, (other) => other < score) + countWhile(among, (other) => other <= score)) /
    2 /
    among.length;
  const ofPositives = meanOver(rows, tasks, true, (score) => place(negatives, score));
  const ofNegatives = meanOver(rows, tasks, false, (score) => 1 - place(positives, score));
  const auroc = { ...combined([ofPositives, ofNegatives], [1, 1]), value: ofPositives.value };
  return { ...auroc, interval: clopperPearson(auroc.value, effectiveSize(auroc)) };
}

/**
 * The highest recall of any threshold whose false-alarm rate is at most `rate`. Nothing is interpolated. The interval
 * also allows for the chance in that threshold, so it reaches 0 where too few negatives could hide such a rate.
 */
export function recallAtRate(rows: readonly ScoredRow[], tasks: number, rate: number): Statistic {
  const negatives = sortedScores(rows, false);
  const flagged = (positive: boolean, allowed: number): Statistic => {
    // The highest negative score that must not raise an alarm.
    const kept = countWhile(negatives, (_, place) => (negatives.length - place) / negatives.length > allowed);
    const limit = negatives[kept - 1] ?? (negatives.length > 0 ? -Infinity : NaN);
    return meanOver(rows, tasks, positive, (score) => (Number.isNaN(limit) ? NaN : Number(score > limit)));
  };
  const recall = flagged(true, rate);
  const trials = Math.min(negatives.length, effectiveSize(flagged(false, rate)));
  const rates = clopperPearson(rate, trials);
  const strictest = (1 - rate) ** trials > ALPHA / 2 ? 0 : flagged(true, rates.low).value;
  const { value, interval } = recall;
  const low = value - Math.hypot(value - interval.low, value - strictest);
  const high = value + Math.hypot(interval.high - value, flagged(true, rates.high).value - value);
  return { ...recall, interval: { low: Math.max(0, low), high: Math.min(1, high) } };
}

function sortedScores(rows: readonly ScoredRow[], positive: boolean): Float64Array {
  return new Float64Array(rows.filter((row) => row.positive === positive).map(({ score }) => score)).sort();
}

/** The length of the start of a sorted list for which something holds. */
function countWhile(sorted: Float64Array, holds: (score: number, place: number) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(at(sorted, middle), middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function meanOver(
  rows: readonly ScoredRow[],
  tasks: number,
  positive: boolean,
  valueOf: (score: number) => number,
): Statistic {
  const [k, n] = [new Float64Array(tasks), new Float64Array(tasks)];
  for (const row of rows) {
    if (row.positive !== positive) continue;
    k[row.cluster] = at(k, row.cluster) + valueOf(row.score);
    n[row.cluster] = at(n, row.cluster) + 1;
  }
  return shareOf(k, n);
}
