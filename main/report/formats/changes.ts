import { diffWordsWithSpace } from 'diff';
import type { Text } from '../../document/blocks.ts';
import type { Locale } from '../../document/locale.ts';
import { inlinesOf, printable } from '../../document/plain.ts';

export interface Stretch {
  text: string;
  changed: boolean;
}

export interface Changes {
  before: Stretch[];
  after: Stretch[];
}

/** Past this many edits, comparing takes long and the marks help nobody. */
const MOST_EDITS = 600;

export function changesOf(original: string, changed: string): Changes {
  const [before, after] = [printable(original), printable(changed)];
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS });
  if (!parts) return { before: [{ text: before, changed: true }], after: [{ text: after, changed: true }] };
  return {
    before: parts.filter((part) => !part.added).map((part) => ({ text: part.value, changed: part.removed })),
    after: parts.filter((part) => !part.removed).map((part) => ({ text: part.value, changed: part.added })),
  };
}

/** For formats that show the two versions as two excerpts. */
export function sideLabels(label: Text | null, locale: Locale): [before: Text, after: Text] {
  const [before, after] = [locale.say('before', 'vorher'), locale.say('after', 'nachher')];
  return [label === null ? before : [...inlinesOf(label), `, ${before}`], after];
}
