/** Words and phrases, counted by hash so that no string is made for one. */
import { at, count, sum } from '../../../base/lists.ts';
import type { Candidate, Weights } from './shapes.ts';

/** Of one UTF-16 unit each, as the hash reads them. */
const WORD = /[[\p{L}\p{M}\p{N}]--[\u{10000}-\u{10ffff}]]+/gv;
const LONGEST = { counted: 2, shown: 8 };
const MOST_BITS = 22;

const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];
const mix = (hash: number, next: number): number => Math.imul(hash ^ next, 0x01000193);
const joined = (first: number, second: number): number => mix(Math.imul(first, 0x9e3779b1), second);

/** Each word's hash, as `wordsIn` parts them. */
export function hashedWords(text: string): Int32Array {
  const lower = text.toLowerCase();
  const hashes: number[] = [];
  let hash: number | null = null;
  for (let index = 0; index <= lower.length; index++) {
    const code = lower.charCodeAt(index);
    const isLetter =
      code < 128
        ? (code >= 97 && code <= 122) || (code >= 48 && code <= 57)
        : /[\p{L}\p{M}\p{N}]/u.test(lower.charAt(index));
    if (isLetter) hash = mix(hash ?? 0x811c9dc5, code);
    else if (hash !== null) {
      hashes.push(hash);
      hash = null;
    }
  }
  return Int32Array.from(hashes);
}

/** The word or pair that parts the labels best, with the words that always stand around it. */
export function bestPhrase(
  texts: readonly string[],
  words: readonly Int32Array[],
  weights: Weights,
): Candidate | null {
  const bits = Math.min(
    MOST_BITS,
    32 - Math.clz32(LONGEST.counted * 8 * sum(words.map(({ length }) => length)) + 1024),
  );
  const bucketOf = (hash: number): number => Math.imul(hash, 0x85ebca6b) >>> (32 - bits);
  const [totals, lastRow] = [new Float32Array(2 ** bits), new Int32Array(2 ** bits).fill(-1)];
  const add = (hash: number, row: number, weight: number): void => {
    const bucket = bucketOf(hash);
    if (lastRow[bucket] === row) return;
    lastRow[bucket] = row;
    totals[bucket] = (totals[bucket] ?? 0) + weight;
  };
  for (const [row, weight] of weights.entries()) {
    const own = at(words, row);
    for (let place = 0; weight !== 0 && place < own.length; place++) {
      add(own[place] ?? 0, row, weight);
      if (place > 0) add(joined(own[place - 1] ?? 0, own[place] ?? 0), row, weight);
    }
  }
  let best = 0;
  for (let bucket = 1; bucket < totals.length; bucket++)
    if (Math.abs(totals[bucket] ?? 0) > Math.abs(totals[best] ?? 0)) best = bucket;
  const row = at(lastRow, best);
  if (row < 0) return null;
  const own = at(words, row);
  const single = own.findIndex((hash) => bucketOf(hash) === best);
  let start =
    single >= 0
      ? single
      : own.findIndex((hash, place) => bucketOf(joined(hash, own[place + 1] ?? 0)) === best);
  let end = start + (single >= 0 ? 1 : 2);
  const holding = [
    ...weights
      .keys()
      .filter((other) => weights[other] !== 0 && holdsRun(at(words, other), own.subarray(start, end))),
  ];
  const inAll = (from: number, to: number): boolean =>
    from >= 0 &&
    to <= own.length &&
    to - from <= LONGEST.shown &&
    holding.every((other) => holdsRun(at(words, other), own.subarray(from, to)));
  while (inAll(start, end + 1)) end++;
  while (inAll(start - 1, end)) start--;
  const run = own.slice(start, end);
  const phrase = wordsIn(at(texts, row)).slice(start, end);
  return { feature: { kind: 'phrase', words: phrase }, holds: (other) => holdsRun(at(words, other), run) };
}

function holdsRun(words: Int32Array, run: Int32Array): boolean {
  for (let start = words.indexOf(run[0] ?? 0); start >= 0; start = words.indexOf(run[0] ?? 0, start + 1))
    if (run.every((hash, step) => words[start + step] === hash)) return true;
  return false;
}

/** The share of a text's words that the other has too. */
export function overlapOf(own: Int32Array, other: Int32Array): number {
  if (own.length === 0 || other.length === 0) return 0;
  const known = new Set(other);
  return count(own, (hash) => known.has(hash)) / own.length;
}
