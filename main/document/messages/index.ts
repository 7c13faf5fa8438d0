import { describePlace, type Place } from '../../base/errors.ts';
import type { Locale } from '../locale.ts';
import app from './app.json' with { type: 'json' };
import data from './data.json' with { type: 'json' };
import exchange from './exchange.json' with { type: 'json' };
import findings from './findings.json' with { type: 'json' };
import models from './models.json' with { type: 'json' };
import notebook from './notebook.json' with { type: 'json' };
import rigs from './rigs.json' with { type: 'json' };
import { sentencesAndGaps } from './sentences.ts';

type Catalogue = Readonly<Record<string, string>>;

/** English templates with their German. `npm run messages` lists what they lack. */
export const CATALOGUES: Readonly<Record<string, Catalogue>> = {
  app,
  data,
  exchange,
  findings,
  models,
  notebook,
  rigs,
};

export const PLACEHOLDER = /\{(\d)\}/g;

/** No message of ours is longer, or nested more deeply. A stored text can be anything. */
const LONGEST = 20_000;
const DEEPEST = 4;

interface Match {
  german: string;
  /** The English around the values. */
  words: string[];
  values: string[];
}

/** A message, which is made and stored in English, in the reader's language. Unknown sentences stay as they are. */
export function translated(text: string, locale: Locale): string {
  if (locale.lang === 'en' || text.length > LONGEST) return text;
  return sentencesAndGaps(text)
    .map((piece, i) => (i % 2 === 0 ? inGerman(piece, DEEPEST) : piece))
    .join('');
}

export function translatedPlace(place: Place, locale: Locale): string {
  return describePlace({ ...place, within: place.within && translated(place.within, locale) });
}

function inGerman(text: string, depth: number): string {
  const match = depth > 0 && /[a-z]/.test(text) ? bestMatch(text) : null;
  if (!match) return text;
  return match.german.replace(PLACEHOLDER, (_, number: string) => {
    const value = match.values[Number(number)] ?? '';
    const isQuoted = /["`]$/.test(match.words[Number(number)] ?? '');
    return isQuoted ? value : inGerman(value, depth - 1);
  });
}

/** The template that leaves the least to its placeholders. */
function bestMatch(text: string): Match | null {
  let best: Match | null = null;
  for (const catalogue of Object.values(CATALOGUES)) {
    for (const english in catalogue) {
      if (english[0] !== '{' && english[0] !== text[0]) continue;
      const words = english.split(/\{\d\}/);
      const values = valuesBetween(words, text);
      if (values && (!best || values.join('').length < best.values.join('').length))
        best = { german: catalogue[english] ?? english, words, values };
    }
  }
  return best;
}

/** Each word is taken where it first fits, so nothing is tried twice. */
function valuesBetween([first = '', ...rest]: string[], text: string): string[] | null {
  if (!text.startsWith(first)) return null;
  const values: string[] = [];
  let at = first.length;
  for (const [i, word] of rest.entries()) {
    const found = i === rest.length - 1 ? text.length - word.length : text.indexOf(word, at);
    if (found < at || !text.startsWith(word, found)) return null;
    values.push(text.slice(at, found));
    at = found + word.length;
  }
  return at === text.length ? values : null;
}
