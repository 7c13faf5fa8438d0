import { at, count } from '../base/lists.ts';

export interface LabelledScore {
  score: number;
  positive: boolean;
}

/** Halfway between the two scores where balanced accuracy is highest. Null if no threshold beats chance. */
export function balancingThreshold(rows: readonly LabelledScore[]): number | null {
  const positives = count(rows, ({ positive }) => positive);
  const negatives = rows.length - positives;
  const falling = rows.toSorted((a, b) => b.score - a.score);
  // Youden's J times both class sizes, which keeps it a whole number.
  let [gain, bestGain, best] = [0, 0, null as number | null];
  for (let index = 0; index + 1 < falling.length; index++) {
    const [{ score, positive }, next] = [at(falling, index), at(falling, index + 1)];
    gain += positive ? negatives : -positives;
    if (next.score < score && gain > bestGain) [bestGain, best] = [gain, (score + next.score) / 2];
  }
  return best;
}

/** The lowest of the scores at which at most this share of the negatives is positive. Null if none is that high. */
export function thresholdAtRate(rows: readonly LabelledScore[], falseAlarmRate: number): number | null {
  const negatives = count(rows, ({ positive }) => !positive);
  const falling = rows.toSorted((a, b) => b.score - a.score);
  let [alarms, lowest] = [0, null as number | null];
  for (const [index, { score, positive }] of falling.entries()) {
    if (!positive && ++alarms / negatives > falseAlarmRate) break;
    if (falling[index + 1]?.score !== score) lowest = score;
  }
  return lowest;
}
