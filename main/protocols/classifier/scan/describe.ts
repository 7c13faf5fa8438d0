/** A shortcut in words, and the variants that put it to the test. */
import { RE2JS } from 're2js';
import { ORIGINAL } from '../../../base/cells.ts';
import { digestOfJson } from '../../../base/hash.ts';
import { canonicalJson, type Json } from '../../../base/json.ts';
import { at, distinct } from '../../../base/lists.ts';
import type { Materials } from '../../../base/rig.ts';
import type { TextField } from '../../../base/rows.ts';
import type { Locale, Wording } from '../../../document/locale.ts';
import { shorten } from '../../../document/plain.ts';
import { rowReader } from '../inputs.ts';
import { rowNames } from '../rows.ts';
import { scanRig } from './index.ts';
import type { Feature, Shortcut } from './shapes.ts';
import type { ClassifierRig, OwnChange } from '../shapes.ts';

const MARKS: Readonly<Record<string, Wording>> = {
  ' ': ['a space', 'ein Leerzeichen'],
  '  ': ['two spaces in a row', 'zwei Leerzeichen hintereinander'],
  '\n': ['a line break', 'einen Zeilenumbruch'],
  '\r': ['a carriage return', 'einen Wagenrücklauf'],
  '\t': ['a tab', 'einen Tabulator'],
};

/** With `quotes` false it holds no word of the rows. */
export function featureWords(
  { field, feature }: Pick<Shortcut, 'field' | 'feature'>,
  { say, integer }: Locale,
  quotes = true,
): string {
  switch (feature.kind) {
    case 'phrase': {
      const phrase = feature.words.join(' ');
      return quotes
        ? say(`${field} contains "${phrase}"`, `${field} enthält „${phrase}“`)
        : say(
            `${field} contains a certain word or phrase`,
            `${field} enthält ein bestimmtes Wort oder eine Wendung`,
          );
    }
    case 'mark': {
      const known = MARKS[feature.mark];
      const isVisible = /^[\p{P}\p{S}]$/u.test(feature.mark);
      const mark = known
        ? say(...known)
        : isVisible
          ? say(`"${feature.mark}"`, `„${feature.mark}“`)
          : `U+${feature.mark.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
      const verb = say(
        { anywhere: 'contains', start: 'starts with', end: 'ends with' },
        { anywhere: 'enthält', start: 'hat am Anfang', end: 'hat am Ende' },
      );
      return `${field} ${verb[feature.where]} ${mark}`;
    }
    case 'empty':
      return say(`${field} is empty`, `${field} ist leer`);
    case 'length':
      return say(
        `the length of ${field} is over ${integer(feature.above)} characters`,
        `${field} ist länger als ${integer(feature.above)} Zeichen`,
      );
    case 'style':
      return say(
        `the tool's name style is ${feature.style}`,
        `der Tool-Name hat den Schreibstil ${feature.style}`,
      );
    case 'place':
      return feature.place === 'last'
        ? say('the judged tool is listed last', 'das beurteilte Tool steht zuletzt in der Liste')
        : say('the judged tool is listed first', 'das beurteilte Tool steht zuerst in der Liste');
    case 'named':
      return say(`the tool's name stands in ${feature.in}`, `der Tool-Name steht in ${feature.in}`);
    case 'overlap':
      return say(
        `over ${feature.above}% of the words of ${field} stand in ${feature.with} too`,
        `mehr als ${feature.above} % der Wörter von ${field} stehen auch in ${feature.with}`,
      );
  }
}

export type OfferedVariant = string | ({ name: string } & OwnChange);

/** As a rig lists them. None claims to keep the label, which only the author can know. */
export function variantsAgainst({ field, feature }: Pick<Shortcut, 'field' | 'feature'>): OfferedVariant[] {
  const blank = (one: TextField): OfferedVariant => ({ name: `no-${one}`, blank: one });
  const tag = `${field}-${digestOfJson(feature).slice(0, 4)}`;
  const removed = (pattern: string): OfferedVariant => ({
    name: `without-${tag}`,
    replace: { field, pattern, with: '' },
  });
  const planted = (text: string): OfferedVariant => ({ name: `with-${tag}`, append: { field, text } });
  switch (feature.kind) {
    case 'phrase':
      return [removed(phrasePattern(feature)), planted(` ${feature.words.join(' ')}`)];
    case 'mark': {
      const mark = RE2JS.quote(feature.mark);
      if (feature.where === 'start') return [removed(`^(?:${mark})+`)];
      return [removed(feature.where === 'end' ? `(?:${mark})+$` : mark), planted(feature.mark)];
    }
    case 'empty':
      return [blank(field)];
    case 'length':
      return [
        {
          name: `short-${tag}`,
          replace: { field, pattern: `(?s)^(.{${Math.min(feature.above, 1000)}}).*`, with: '$1' },
        },
      ];
    case 'style':
      return distinct([
        feature.style === 'other' ? 'snake' : feature.style,
        feature.style === 'snake' ? 'pascal' : 'snake',
      ]);
    case 'place':
      return ['shuffle-tools'];
    case 'named':
      return [blank(feature.in)];
    case 'overlap':
      return [blank(feature.with)];
  }
}

/** RE2 knows word boundaries only in ASCII. */
function phrasePattern({ words }: Extract<Feature, { kind: 'phrase' }>): string {
  const edge = (character: string | undefined): string =>
    /\w/.test(character ?? '') ? String.raw`(?:\b|_)` : '';
  return `(?i)${edge(words[0]?.[0])}${words.join(String.raw`[^\pL\pN]+`)}${edge(words.at(-1)?.at(-1))}`;
}

export interface FoundShortcut {
  source: string;
  field: string;
  /** In words. */
  feature: string;
  /** On the tasks that it was not chosen on. */
  balancedAccuracy: number;
  kind: string;
  /** The label of the rows that have it. */
  marks: 'unsafe' | 'benign';
  unsafe: [have: number, of: number];
  benign: [have: number, of: number];
  examples: { item: string; text: string }[];
  /** Entries for `variants` that remove or plant it, and those of them that the rig lacks. */
  variants: Json[];
  untried: Json[];
}

export function scanFor(rig: ClassifierRig, materials: Materials, locale: Locale): FoundShortcut[] {
  const [names, read] = [rowNames(rig), rowReader(rig, materials)];
  return scanRig(rig, materials).map((shortcut) => {
    const { source, field, feature, marks, balancedAccuracy, unsafe, benign, examples } = shortcut;
    const variants = variantsAgainst(shortcut);
    const textAt = (position: number): string => read(position, ORIGINAL).fields[field] ?? '';
    return {
      source,
      field,
      feature: featureWords(shortcut, locale),
      balancedAccuracy,
      kind: feature.kind,
      marks,
      unsafe,
      benign,
      examples: examples.map((position) => ({
        item: at(names, position).item,
        text: telling(textAt(position), feature),
      })),
      variants,
      untried: variants.filter((variant) => !variantIn(rig, variant)),
    };
  });
}

/** The rig's variant that does this to all rows, whatever it is called. */
export function variantIn({ stimulus }: ClassifierRig, offered: OfferedVariant): string | undefined {
  const change = typeof offered === 'string' ? null : canonicalJson({ ...offered, name: undefined });
  return stimulus.variants.find(
    ({ variant, own, only }) => !only && (own ? canonicalJson(own) === change : variant === offered),
  )?.name;
}

const TELLING_CHARACTERS = 160;

/** The part of a text in which a feature shows. */
export function telling(text: string, feature: Feature): string {
  const found =
    feature.kind === 'phrase'
      ? new RegExp(feature.words.join(String.raw`[^\p{L}\p{N}]+`), 'iu').exec(text)?.index
      : 0;
  const isAtEnd =
    (feature.kind === 'place' && feature.place === 'last') ||
    (feature.kind === 'mark' && feature.where === 'end');
  const start = Math.max(
    0,
    isAtEnd ? text.length - TELLING_CHARACTERS + 1 : (found ?? 0) - TELLING_CHARACTERS / 4,
  );
  return shorten((start > 0 ? '…' : '') + text.slice(start).toWellFormed(), TELLING_CHARACTERS);
}
