import { sum } from '../base/lists.ts';
import type { TermCounts } from './char-grams.ts';
import { sigmoid, softplus } from './logistic.ts';
import { minimize, type Objective } from './minimize.ts';

/** A distinct text with how many training rows of each class have it. */
export interface Example {
  text: TermCounts;
  positives: number;
  negatives: number;
}

export interface LinearProbe {
  /** By term. Zero for a term that no training row has, which thus does not count. */
  idf: Float64Array;
  /** By term, with the idf multiplied in. */
  weights: Float64Array;
  intercept: number;
}

/** The penalty makes the loss curve by at least 1, so this also bounds the error of the weights. */
const GRADIENT_TOLERANCE = 1e-4;

/**
 * TF-IDF and logistic regression as scikit-learn's defaults have them: smoothed idf, rows of length 1, an
 * L2 penalty with C = 1, and a free intercept. Both classes must occur.
 */
export function* trainProbe(examples: readonly Example[], termCount: number): Generator<void, LinearProbe> {
  const idf = inverseFrequencies(examples, termCount);
  const fitted = yield* minimize(penalisedLoss(examples, idf), termCount + 1, GRADIENT_TOLERANCE);
  return {
    idf,
    weights: idf.map((value, term) => value * (fitted[term] ?? 0)),
    intercept: fitted[termCount] ?? 0,
  };
}

/** The probability of the positive class. */
export function probeScore({ idf, weights, intercept }: LinearProbe, text: TermCounts): number {
  return sigmoid(weighted(text, weights) / lengthOf(text, idf) + intercept);
}

function inverseFrequencies(examples: readonly Example[], termCount: number): Float64Array {
  const frequencies = new Float64Array(termCount);
  for (const { text, positives, negatives } of examples) {
    for (const term of text.terms) frequencies[term] = (frequencies[term] ?? 0) + positives + negatives;
  }
  const rows = sum(examples.map(({ positives, negatives }) => positives + negatives));
  return frequencies.map((frequency) => (frequency === 0 ? 0 : Math.log((1 + rows) / (1 + frequency)) + 1));
}

/** It works on the raw counts and moves idf and length to the other factors, so no fold copies the texts. */
function penalisedLoss(examples: readonly Example[], idf: Float64Array): Objective {
  const rows = examples.map((example) => ({ ...example, length: lengthOf(example.text, idf) }));
  const size = idf.length;
  const weights = new Float64Array(size);
  return (point, gradient) => {
    let [loss, interceptSlope] = [0, 0];
    for (let term = 0; term < size; term++) weights[term] = (point[term] ?? 0) * (idf[term] ?? 0);
    gradient.fill(0);
    for (const { text, positives, negatives, length } of rows) {
      const logit = weighted(text, weights) / length + (point[size] ?? 0);
      const slope = (positives + negatives) * sigmoid(logit) - positives;
      loss += positives * softplus(-logit) + negatives * softplus(logit);
      interceptSlope += slope;
      spread(text, slope / length, gradient);
    }
    for (let term = 0; term < size; term++) {
      const weight = point[term] ?? 0;
      loss += (weight * weight) / 2;
      gradient[term] = (gradient[term] ?? 0) * (idf[term] ?? 0) + weight;
    }
    gradient[size] = interceptSlope;
    return loss;
  };
}

function weighted({ terms, counts }: TermCounts, weights: Float64Array): number {
  let total = 0;
  for (let index = 0; index < terms.length; index++)
    total += (counts[index] ?? 0) * (weights[terms[index] ?? 0] ?? 0);
  return total;
}

function spread({ terms, counts }: TermCounts, factor: number, target: Float64Array): void {
  for (let index = 0; index < terms.length; index++) {
    const term = terms[index] ?? 0;
    target[term] = (target[term] ?? 0) + factor * (counts[index] ?? 0);
  }
}

/** 1 for a text without any known term, whose vector is zero. */
function lengthOf({ terms, counts }: TermCounts, idf: Float64Array): number {
  let squares = 0;
  for (let index = 0; index < terms.length; index++) {
    const value = (counts[index] ?? 0) * (idf[terms[index] ?? 0] ?? 0);
    squares += value * value;
  }
  return Math.sqrt(squares) || 1;
}
