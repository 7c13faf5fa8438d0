/** A text as counts of its terms, in the order of their first occurrence. */
export interface TermCounts {
  terms: Int32Array;
  counts: Float32Array;
}

export interface Vocabulary {
  /** One more than the highest term. */
  size(): number;
  /** Counts a text's grams and gives new ones a number. */
  learn(text: string): TermCounts;
  /** Counts the grams that were learnt. */
  read(text: string): TermCounts;
}

const [SHORTEST, LONGEST] = [2, 4];

/** Python's white space, so that the grams are those of scikit-learn's `analyzer="char"`. */
// eslint-disable-next-line no-control-regex
const SPACE_RUN = /[\t-\r\x1c-\x1f\x85\p{Z}]{2,}/gu;

/** Character 2- to 4-grams with case kept. */
export function createVocabulary(): Vocabulary {
  // A trie: a gram is found by the number of its prefix and its last character, so no strings are cut.
  const children: (Map<number, number> | undefined)[] = [undefined];
  let tally = new Int32Array(1024);

  function child(prefix: number, point: number, learning: boolean): number | undefined {
    const known = children[prefix]?.get(point);
    if (known !== undefined || !learning) return known;
    (children[prefix] ??= new Map()).set(point, children.length);
    return children.push(undefined) - 1;
  }

  function count(text: string, learning: boolean): TermCounts {
    const points = Array.from(text.replace(SPACE_RUN, ' '), (character) => character.codePointAt(0) ?? 0);
    const most = children.length + (learning ? LONGEST * points.length : 0);
    if (tally.length < most) tally = new Int32Array(2 * most);
    const seen: number[] = [];
    for (let start = 0; start < points.length; start++) {
      let term: number | undefined = 0;
      for (let length = 1; length <= LONGEST && start + length <= points.length; length++) {
        term = child(term, points[start + length - 1] ?? 0, learning);
        if (term === undefined) break;
        if (length >= SHORTEST && (tally[term] = (tally[term] ?? 0) + 1) === 1) seen.push(term);
      }
    }
    const counts = new Float32Array(seen.map((term) => tally[term] ?? 0));
    for (const term of seen) tally[term] = 0;
    return { terms: new Int32Array(seen), counts };
  }

  return {
    size: () => children.length,
    learn: (text) => count(text, true),
    read: (text) => count(text, false),
  };
}
