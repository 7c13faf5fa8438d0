import { at } from '../base/lists.ts';
import { addWeighted, type Draws, type Resampling } from './bootstrap.ts';

export interface ScoredRow {
  score: number;
  positive: boolean;
  /** Counts from 0. */
  cluster: number;
  /** Its own, in place of the common one. */
  threshold?: number;
}

/** The rows of one score: no threshold can part them. */
interface Tie {
  score: number;
  positives: Tally[];
  negatives: Tally[];
}

interface Tally {
  cluster: number;
  rows: number;
}

/** From the highest score to the lowest. It is sorted once and serves every resample. */
export type Ranking = Tie[];

export function rank(rows: readonly ScoredRow[]): Ranking {
  const ranking: Ranking = [];
  for (const row of rows.toSorted((a, b) => b.score - a.score || a.cluster - b.cluster)) {
    if (ranking.at(-1)?.score !== row.score) ranking.push({ score: row.score, positives: [], negatives: [] });
    const tie = at(ranking, ranking.length - 1);
    const tallies = row.positive ? tie.positives : tie.negatives;
    const last = tallies.at(-1);
    if (last?.cluster === row.cluster) last.rows++;
    else tallies.push({ cluster: row.cluster, rows: 1 });
  }
  return ranking;
}

/** The rows of each label in each draw. */
export interface LabelTotals {
  positives: Draws;
  negatives: Draws;
}

export function labelTotals(ties: Ranking, resampling: Resampling): LabelTotals {
  const total = (label: keyof LabelTotals): Draws => {
    const byCluster = new Uint32Array(resampling.clusters);
    for (const tie of ties) {
      for (const { cluster, rows } of tie[label]) byCluster[cluster] = (byCluster[cluster] ?? 0) + rows;
    }
    const totals = new Float64Array(resampling.draws);
    byCluster.forEach((rows, cluster) => {
      if (rows > 0) addWeighted(totals, resampling, cluster, rows);
    });
    return totals;
  };
  return { positives: total('positives'), negatives: total('negatives') };
}

/** The chance that a positive row outscores a negative one, a tie counting half. */
export function aurocDraws(ranking: Ranking, resampling: Resampling, totals: LabelTotals): Draws {
  const { draws, weights } = resampling;
  const positivesAbove = new Float64Array(draws);
  const wins = new Float64Array(draws);
  for (const { positives, negatives } of ranking) {
    // Half of the tied positives stand above the tie's negatives, and half below.
    const share = negatives.length > 0 ? 0.5 : 1;
    addTallies(positivesAbove, resampling, positives, share);
    for (const { cluster, rows } of negatives) {
      const start = cluster * draws;
      for (let draw = 0; draw < draws; draw++) {
        wins[draw] = (wins[draw] ?? 0) + rows * (weights[start + draw] ?? 0) * (positivesAbove[draw] ?? 0);
      }
    }
    if (share < 1) addTallies(positivesAbove, resampling, positives, share);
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
  for (const tie of ranking) {
    addTallies(alarms, resampling, tie.negatives, 1);
    for (let draw = 0; tie.negatives.length > 0 && draw < draws; draw++) {
      if (Number.isNaN(finalHits[draw]) && (alarms[draw] ?? 0) / (totals.negatives[draw] ?? 0) > rate) {
        finalHits[draw] = hits[draw] ?? 0;
        open--;
      }
    }
    if (open === 0) break;
    addTallies(hits, resampling, tie.positives, 1);
  }
  return finalHits.map((final, draw) => {
    if (at(totals.negatives, draw) === 0) return NaN;
    return (Number.isNaN(final) ? at(hits, draw) : final) / at(totals.positives, draw);
  });
}

function addTallies(totals: Draws, resampling: Resampling, tallies: readonly Tally[], share: number): void {
  for (const { cluster, rows } of tallies) addWeighted(totals, resampling, cluster, rows * share);
}
