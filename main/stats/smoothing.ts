import { inChunks, sum } from '../base/lists.ts';

/** At most `most` points: the mean of each stretch, at the number of its last value. */
export function smoothed(values: readonly number[], most: number): [step: number, mean: number][] {
  const size = Math.ceil(values.length / most);
  return [...inChunks(values, size)].map((some, index) => [
    index * size + some.length,
    sum(some) / some.length,
  ]);
}
