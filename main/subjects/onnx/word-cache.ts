/**
 * Variants of a long text differ in a few words. BERT's tokenizers never look across a space or a line
 * break, so each word is tokenized once, and a text's tokens are those of its words in turn.
 */
import type { Tokenizer as NativeTokenizer } from 'tokenizers';
import { z } from 'zod';
import { at } from '../../base/lists.ts';
import { codePoints } from './forms.ts';
import { Recent } from './recent.ts';

const CACHED_CHARACTERS = 4_000_000;
/** An entry's own weight in characters. */
const ENTRY_CHARACTERS = 120;
const BETWEEN_WORDS = /[ \n]/;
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
  const recent = new Recent<Word>(CACHED_CHARACTERS, ENTRY_CHARACTERS);

  async function tokenize(fresh: ReadonlyMap<Word, string>): Promise<void> {
    const encodings = await native.encodeBatch([...fresh.values()], { addSpecialTokens: false });
    for (const [index, word] of [...fresh.keys()].entries()) {
      const encoding = at(encodings, index);
      word.ids = encoding.getIds();
      if (withOffsets) word.offsets = encoding.getOffsets().flat();
      word.pending = null;
    }
  }

  return async (text) => {
    const fresh = new Map<Word, string>();
    const words = text.split(BETWEEN_WORDS).map((spelling) => {
      const known = recent.get(spelling);
      if (known) return known;
      const word: Word = { length: codePoints(spelling), pending: null, ids: NONE, offsets: NONE };
      // A copy, as a slice would keep its whole text in memory.
      recent.set(structuredClone(spelling), word);
      fresh.set(word, spelling);
      return word;
    });
    const tokenized = fresh.size > 0 ? tokenize(fresh) : null;
    for (const word of fresh.keys()) word.pending = tokenized;
    const awaited = new Set<Promise<void>>();
    for (const { pending } of words) if (pending) awaited.add(pending);
    try {
      await Promise.all(awaited);
    } catch {
      // The word at fault may be another text's, which shared its batch.
      return whole(text);
    }
    return { ids: idsOf(words), offsets: withOffsets ? offsetsOf(words) : null };
  };
}

function idsOf(words: readonly Word[]): Uint32Array {
  const all: number[] = [];
  for (const { ids } of words) for (const id of ids) all.push(id);
  return new Uint32Array(all);
}

function offsetsOf(words: readonly Word[]): Uint32Array {
  const all: number[] = [];
  let start = 0;
  for (const { offsets, length } of words) {
    for (const offset of offsets) all.push(start + offset);
    start += length + 1;
  }
  return new Uint32Array(all);
}
