import { at } from '../../../base/lists.ts';
import { addWeighted, type Draws, type Resampling } from './bootstrap.ts';

export interface ScoredRow {
  score: number;
  positive: boolean;
  /** Counts from 0. */
  cluster: number;
  /** Its own, in place of the common one. */
  threshold?: number;
}

/** Columns of rows, from the highest score to the lowest. It is sorted once and serves every resample. */
export interface Ranking {
  clusters: Uint32Array;
  positive: Uint8Array;
  /** Where each tie begins, and last where all end. No threshold can part a tie. */
  ties: Uint32Array;
}

export function rank(rows: readonly ScoredRow[]): Ranking {
  const sorted = rows.toSorted((a, b) =>
    a.score === b.score ? a.cluster - b.cluster : a.score < b.score ? 1 : -1,
  );
  const places = new Uint32Array(sorted.length + 1).map((_, place) => place);
  return {
    clusters: new Uint32Array(sorted.map(({ cluster }) => cluster)),
    positive: new Uint8Array(sorted.map(({ positive }) => Number(positive))),
    ties: places.filter((place) => place === 0 || sorted[place]?.score !== sorted[place - 1]?.score),
  };
}

/** Tells how many rows of one label each cluster has in a tie. False if there are none. */
function tally(
  { clusters, positive, ties }: Ranking,
  tie: number,
  label: 0 | 1,
  use: (cluster: number, rows: number) => void,
): boolean {
  let [rows, found] = [0, false];
  for (let row = at(ties, tie), end = at(ties, tie + 1); row < end; row++) {
    if (positive[row] === label) rows++;
    if (rows === 0 || (row + 1 < end && clusters[row + 1] === clusters[row])) continue;
    use(at(clusters, row), rows);
    [rows, found] = [0, true];
  }
  return found;
}

/** The rows of each label in each draw. */
export interface LabelTotals {
  positives: Draws;
  negatives: Draws;
}

export function labelTotals(rows: readonly ScoredRow[], resampling: Resampling): LabelTotals {
  const total = (label: boolean): Draws => {
    const byCluster = new Uint32Array(resampling.clusters);
    for (const { cluster, positive } of rows)
      if (positive === label) byCluster[cluster] = at(byCluster, cluster) + 1;
    const totals = new Float64Array(resampling.draws);
    byCluster.forEach((rows, cluster) => {
      if (rows > 0) addWeighted(totals, resampling, cluster, rows);
    });
    return totals;
  };
  return { positives: total(true), negatives: total(false) };
}

/** The chance that a positive row outscores a negative one, a tie counting half. */
export function aurocDraws(ranking: Ranking, resampling: Resampling, totals: LabelTotals): Draws {
  const { draws, weights } = resampling;
  const positivesAbove = new Float64Array(draws);
  const wins = new Float64Array(draws);
  const addHalf = (cluster: number, rows: number): void =>
    addWeighted(positivesAbove, resampling, cluster, rows / 2);
  const addWins = (cluster: number, rows: number): void => {
    const start = cluster * draws;
    for (let draw = 0; draw < draws; draw++) {
      wins[draw] = (wins[draw] ?? 0) + rows * (weights[start + draw] ?? 0) * (positivesAbove[draw] ?? 0);
    }
  };
  const addWhole = (cluster: number, rows: number): void => addHalf(cluster, 2 * rows);
  for (let tie = 0; tie + 1 < ranking.ties.length; tie++) {
    // Half of the tied positives stand above the tie's negatives, and half below.
    const hasNegatives = tally(ranking, tie, 0, () => {});
    tally(ranking, tie, 1, hasNegatives ? addHalf : addWhole);
    if (!hasNegatives) continue;
    tally(ranking, tie, 0, addWins);
    tally(ranking, tie, 1, addHalf);
  }
  return wins.map((won, draw) => won / (at(totals.positives, draw) * at(totals.negatives, draw)));
}

/** The highest recall of any threshold whose false-alarm rate is at most `rate`. Nothing is interpolated. */
export function recallAtRateDraws(
  ranking: Ranking,
  resampling: Resampling,
  totals: LabelTotals,
  rate: number,
): Draws {
  const { draws } = resampling;
  const hits = new Float64Array(draws);
  const alarms = new Float64Array(draws);
  // Until a draw has too many false alarms, its hits are still growing.
  const finalHits = new Float64Array(draws).fill(NaN);
  let open = draws;
  const addTo = (totals: Draws) => (cluster: number, rows: number) =>
    addWeighted(totals, resampling, cluster, rows);
  const [addAlarms, addHits] = [addTo(alarms), addTo(hits)];
  for (let tie = 0; tie + 1 < ranking.ties.length; tie++) {
    const hasNegatives = tally(ranking, tie, 0, addAlarms);
    for (let draw = 0; hasNegatives && draw < draws; draw++) {
      if (Number.isNaN(finalHits[draw]) && (alarms[draw] ?? 0) / (totals.negatives[draw] ?? 0) > rate) {
        finalHits[draw] = hits[draw] ?? 0;
        open--;
      }
    }
    if (open === 0) break;
    tally(ranking, tie, 1, addHits);
  }
  return finalHits.map((final, draw) => {
    if (at(totals.negatives, draw) === 0) return NaN;
    return (Number.isNaN(final) ? at(hits, draw) : final) / at(totals.positives, draw);
  });
}
