import { at, distinct } from '../base/lists.ts';
import { createVocabulary, type TermCounts } from './char-grams.ts';
import { probeScore, trainProbe, type Example, type LinearProbe } from './linear-probe.ts';

export interface TrainingRow {
  text: string;
  positive: boolean;
}

/** Scores a text in place of a row's own, once per split, by the probe that never saw the row's fold. */
export type OutOfFold = (row: number, text: string) => number[];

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

  const probes: LinearProbe[][] = [];
  for (const folds of splits) {
    const byFold: LinearProbe[] = [];
    for (const held of distinct(folds)) {
      const training = rows.filter((_, row) => folds[row] !== held);
      byFold[held] = yield* trainProbe(examplesOf(training, countsOf), vocabulary.size());
    }
    probes.push(byFold);
  }
  return (row, text) => {
    const counts = countsOf(text);
    return splits.map((folds, split) => probeScore(at(at(probes, split), at(folds, row)), counts));
  };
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
