/**
 * Variants of a long text differ in a few words. BERT's tokenizers never look across a space or a line
 * break, so each word is tokenized once, and a text's tokens are those of its words in turn.
 */
import { LRUCache } from 'lru-cache';
import type { Tokenizer as NativeTokenizer } from 'tokenizers';
import { z } from 'zod';
import { at } from '../../base/lists.ts';
import { codePoints } from './forms.ts';

const CACHED_CHARACTERS = 8_000_000;
/** An entry's own weight in characters. */
const ENTRY_CHARACTERS = 120;
const [SPACE, LINE_FEED] = [0x20, 0x0a];
/** The engine keeps integers of up to 30 bits unboxed. */
const SMALL_INTEGER = 2 ** 30 - 1;
const NONE: readonly number[] = [];

const bertSplitting = z.object({ type: z.literal('BertPreTokenizer') });
const wordwiseSchema = z.object({
  normalizer: z.object({ type: z.literal('BertNormalizer') }).nullable(),
  pre_tokenizer: z.union([
    bertSplitting,
    z.object({ type: z.literal('Sequence'), pretokenizers: z.tuple([bertSplitting]) }),
  ]),
  // Added tokens are matched before the text is split, so none may hold or swallow a space.
  added_tokens: z.array(
    z.object({ content: z.string().regex(/^[!-~]+$/), lstrip: z.literal(false), rstrip: z.literal(false) }),
  ),
  model: z.object({ continuing_subword_prefix: z.string(), max_input_chars_per_word: z.number() }),
});

export interface Tokens {
  ids: Uint32Array;
  /** Each token's start and end in code points, where they were asked for. */
  offsets: Uint32Array | null;
}

export type Encoder = (text: string) => Promise<Tokens>;

interface Word {
  spelling: string;
  /** In code points. */
  length: number;
  /** Settles once `ids` and `offsets` are there; null from then on. */
  pending: Promise<void> | null;
  ids: readonly number[];
  offsets: readonly number[];
}

/** Whether a tokenizer.json in format 1.0 is one of those for which this is exact. */
export function tokenizesWordByWord(file: string): boolean {
  return file.includes('"BertPreTokenizer"') && wordwiseSchema.safeParse(JSON.parse(file)).success;
}

/** Gives what `whole` gives, sooner. */
export function wordEncoder(native: NativeTokenizer, withOffsets: boolean, whole: Encoder): Encoder {
  // By a hash of their spelling, so that a known word is found without being cut out of its text.
  const known = new LRUCache<number, Word>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ spelling }) => spelling.length + ENTRY_CHARACTERS,
  });
  let batch: { words: Word[]; done: Promise<void> } | null = null;

  async function tokenize(words: readonly Word[]): Promise<void> {
    // The other texts of the caller's block join the batch meanwhile.
    await Promise.resolve();
    batch = null;
    const spellings = words.map(({ spelling }) => spelling);
    const encodings = await native.encodeBatch(spellings, { addSpecialTokens: false });
    for (const [index, word] of words.entries()) {
      const encoding = at(encodings, index);
      word.ids = encoding.getIds();
      if (withOffsets) word.offsets = encoding.getOffsets().flat();
      word.pending = null;
    }
  }

  function learn(spelling: string, key: number): Word {
    if (!batch) {
      const words: Word[] = [];
      batch = { words, done: tokenize(words) };
    }
    const word = { spelling, length: codePoints(spelling), pending: batch.done, ids: NONE, offsets: NONE };
    batch.words.push(word);
    known.set(key, word);
    return word;
  }

  function wordsOf(text: string): Word[] {
    const words: Word[] = [];
    for (let [start, end, key] = [0, 0, 0]; end <= text.length; end++) {
      const unit = end < text.length ? text.charCodeAt(end) : SPACE;
      if (unit !== SPACE && unit !== LINE_FEED) {
        key = (Math.imul(key, 131) + unit) & SMALL_INTEGER;
        continue;
      }
      // Not marked as used, which would cost more than tokenizing a common word again now and then.
      const word = known.peek(key);
      const isIt = word !== undefined && standsAt(text, start, end, word.spelling);
      // A copy, as a slice would keep its whole text in memory.
      words.push(isIt ? word : learn(structuredClone(text.slice(start, end)), key));
      start = end + 1;
      key = 0;
    }
    return words;
  }

  return async (text) => {
    const words = wordsOf(text);
    try {
      for (const { pending } of words.filter((word) => word.pending !== null)) await pending;
    } catch {
      // The word at fault may be another text's, which shared its batch.
      return whole(text);
    }
    return tokensOf(words, withOffsets);
  };
}

function standsAt(text: string, start: number, end: number, spelling: string): boolean {
  if (spelling.length !== end - start) return false;
  for (let index = 0; index < spelling.length; index++)
    if (spelling.charCodeAt(index) !== text.charCodeAt(start + index)) return false;
  return true;
}

function tokensOf(words: readonly Word[], withOffsets: boolean): Tokens {
  let total = 0;
  for (const word of words) total += word.ids.length;
  const ids = new Uint32Array(total);
  const offsets = withOffsets ? new Uint32Array(2 * total) : null;
  let [token, edge, start] = [0, 0, 0];
  for (const word of words) {
    for (const id of word.ids) ids[token++] = id;
    if (offsets) for (const offset of word.offsets) offsets[edge++] = start + offset;
    start += word.length + 1;
  }
  return { ids, offsets };
}
