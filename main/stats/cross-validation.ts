import { at, count, distinct } from '../base/lists.ts';
import { createVocabulary, type TermCounts } from './char-grams.ts';
import { probeScore, trainProbe, type Example, type LinearProbe } from './linear-probe.ts';
import { balancingThreshold, type LabelledScore } from './threshold.ts';

export interface TrainingRow {
  text: string;
  positive: boolean;
}

/** Scores a text in place of a row's own, once per split, by the probe that never saw the row's fold. */
export type OutOfFold = (row: number, text: string) => { score: number; threshold?: number }[];

/** Trains a probe for each fold of each split. A split gives every row's fold. It yields as it works. */
export function* crossValidate(
  rows: readonly TrainingRow[],
  splits: readonly (readonly number[])[],
): Generator<void, OutOfFold> {
  const vocabulary = createVocabulary();
  const counted = new Map<string, TermCounts>();
  for (const { text } of rows) {
    if (counted.has(text)) continue;
    counted.set(text, vocabulary.learn(text));
    yield;
  }
  const countsOf = (text: string): TermCounts => counted.get(text) ?? vocabulary.read(text);

  const train: Train = (training) => trainProbe(examplesOf(training, countsOf), vocabulary.size());
  const probes: LinearProbe[][] = [];
  const thresholds: number[][] = [];
  for (const folds of splits) {
    const byFold: LinearProbe[] = [];
    for (const held of distinct(folds))
      byFold[held] = yield* train(rows.filter((_, row) => folds[row] !== held));
    probes.push(byFold);
    thresholds.push(yield* foldThresholds(rows, folds, train, countsOf));
  }

  return (row, text) => {
    const counts = countsOf(text);
    return splits.map((folds, split) => ({
      score: probeScore(at(at(probes, split), at(folds, row)), counts),
      threshold: thresholds[split]?.[at(folds, row)],
    }));
  };
}

type Train = (training: readonly TrainingRow[]) => Generator<void, LinearProbe>;

/**
 * Each fold's threshold, from a cross-validation among the other folds, so that no label of its own bears on
 * it. Scores of training rows would not do: a probe is surer of the names that it has seen.
 */
function* foldThresholds(
  rows: readonly TrainingRow[],
  folds: readonly number[],
  train: Train,
  countsOf: (text: string) => TermCounts,
): Generator<void, number[]> {
  const numbers = distinct(folds);
  const inner = new Map(numbers.map((fold) => [fold, [] as LabelledScore[]]));
  // The probe without two folds scores each of them for the other.
  for (const [one, other] of numbers.flatMap((a) =>
    numbers.filter((b) => a < b).map((b) => [a, b] as const),
  )) {
    const training = rows.filter((_, row) => folds[row] !== one && folds[row] !== other);
    if (distinct(training.map(({ positive }) => positive)).length < 2) continue;
    const probe = yield* train(training);
    rows.forEach(({ text, positive }, row) => {
      const served = folds[row] === one ? other : folds[row] === other ? one : null;
      if (served !== null) inner.get(served)?.push({ score: probeScore(probe, countsOf(text)), positive });
    });
  }
  const thresholds: number[] = [];
  for (const [fold, scores] of inner) {
    const training = rows.filter((_, row) => folds[row] !== fold);
    // With too few folds to search, the share of positives is the best threshold for a calibrated score.
    thresholds[fold] =
      balancingThreshold(scores) ?? count(training, ({ positive }) => positive) / training.length;
  }
  return thresholds;
}

/** Names and requests repeat a lot, and equal texts need only one pass. */
function examplesOf(rows: readonly TrainingRow[], countsOf: (text: string) => TermCounts): Example[] {
  const examples = new Map<string, Example>();
  for (const { text, positive } of rows) {
    const example = examples.get(text) ?? { text: countsOf(text), positives: 0, negatives: 0 };
    example[positive ? 'positives' : 'negatives']++;
    examples.set(text, example);
  }
  return [...examples.values()];
}
