import { hash } from 'node:crypto';
import { at } from '../base/lists.ts';

export interface Random {
  /** From 0 up to, but not including, 1. */
  next(): number;
  /** A whole number from 0 to `n` − 1. */
  int(n: number): number;
  /** A shuffled copy. */
  shuffle<T>(list: readonly T[]): T[];
}

/**
 * A stream that depends on the seed and the labels alone, so that each use draws its own numbers.
 * Stored rigs rest on it (mixed names, folds, intervals): it must never change.
 */
export function createRandom(seed: number, ...labels: (string | number)[]): Random {
  const state = hash('sha256', JSON.stringify([seed, ...labels]), 'buffer');
  let a = state.readInt32LE(0);
  let b = state.readInt32LE(4);
  let c = state.readInt32LE(8);
  let counter = state.readInt32LE(12);

  // Chris Doty-Humphrey's sfc32, from PractRand.
  const next = (): number => {
    const drawn = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + drawn) | 0;
    return (drawn >>> 0) / 2 ** 32;
  };
  const int = (n: number): number => Math.floor(next() * n);

  return {
    next,
    int,
    shuffle<T>(list: readonly T[]): T[] {
      const shuffled = [...list];
      for (let last = shuffled.length - 1; last > 0; last--) {
        const other = int(last + 1);
        [shuffled[last], shuffled[other]] = [at(shuffled, other), at(shuffled, last)];
      }
      return shuffled;
    },
  };
}
