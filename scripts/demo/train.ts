import { at } from '../../main/base/lists.ts';
import { sigmoid } from '../../main/stats/logistic.ts';

const ROUNDS = 250;
const LEARNING_RATE = 0.05;
const MOMENTUM = 0.9;
const WEIGHT_DECAY = 0.001;

export interface Example {
  ids: Uint32Array;
  label: number;
}

/**
 * Logistic regression on token counts, by gradient descent with momentum. The start token, which every
 * input has once, serves as the bias. Returns the table of `bagGraph`.
 */
export function trainBag(examples: readonly Example[], vocabularySize: number): Float32Array {
  const weights = new Float64Array(vocabularySize);
  const velocity = new Float64Array(vocabularySize);
  for (let round = 0; round < ROUNDS; round++) {
    const gradient = weights.map((weight) => weight * WEIGHT_DECAY);
    for (const { ids, label } of examples) {
      let margin = 0;
      for (const id of ids) margin += weights[id] ?? 0;
      const error = (sigmoid(margin) - label) / examples.length;
      for (const id of ids) gradient[id] = (gradient[id] ?? 0) + error;
    }
    for (const [id, slope] of gradient.entries()) {
      velocity[id] = MOMENTUM * at(velocity, id) - LEARNING_RATE * slope;
      weights[id] = at(weights, id) + at(velocity, id);
    }
  }
  return Float32Array.from([...weights].flatMap((weight) => [-weight / 2, weight / 2]));
}
