import { diffWordsWithSpace } from 'diff';
import { printable } from '../../document/plain.ts';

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

const CONTEXT = 120;

/** For paper: of a long unchanged stretch, only what borders on a change. */
export function briefChangesOf(original: string, changed: string): Changes {
  const { before, after } = changesOf(original, changed);
  return { before: before.map(abridge), after: after.map(abridge) };
}

function abridge(stretch: Stretch, index: number, { length }: readonly Stretch[]): Stretch {
  if (stretch.changed || length === 1 || stretch.text.length < 3 * CONTEXT) return stretch;
  const head = index === 0 ? '' : stretch.text.slice(0, CONTEXT).replace(/\S{0,30}$/, '');
  const tail = index === length - 1 ? '' : stretch.text.slice(-CONTEXT).replace(/^\S{0,30}/, '');
  return { text: `${head}[…]${tail}`, changed: false };
}

/** Signs, not "before" and "after": the two may also be passes of one request. */
export const SIGNS = { before: '−', after: '+' } as const;
