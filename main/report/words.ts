import { ORIGINAL, type CellKey } from '../base/cells.ts';
import { distinct } from '../base/lists.ts';
import type { RunStatus } from '../base/records.ts';
import { shortId } from '../base/short-id.ts';
import type { Block, Inline, Tone } from '../document/blocks.ts';
import type { Locale, Wording } from '../document/locale.ts';
import { findingTitle } from '../document/terms.ts';

/** "1 run", "3 runs" */
export function counted(locale: Locale, number: number, one: Wording, many: Wording): string {
  return `${locale.integer(number)} ${locale.say(...(number === 1 ? one : many))}`;
}

export function idCode(id: string): Inline {
  return { code: shortId(id) };
}

/** A section, or nothing if it would be empty. */
export function section(id: string, title: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ type: 'section', id, title, blocks }] : [];
}

export function paragraph(...text: Inline[]): Block {
  return { type: 'paragraph', text };
}

/** The author's own words, set apart from ours. */
export function quotation(text: string, locale: Locale): string {
  return locale.say(`“${text}”`, `„${text}“`);
}

/** A day, or the first and the last. */
export function period(times: readonly string[], locale: Locale): string {
  const days = times.toSorted().map(locale.date);
  return days[0] === days.at(-1) ? (days[0] ?? '') : `${days[0]} ${locale.say('to', 'bis')} ${days.at(-1)}`;
}

const STATUSES: Readonly<Record<RunStatus, [Tone, ...Wording]>> = {
  complete: ['good', 'complete', 'vollständig'],
  incomplete: ['warning', 'incomplete', 'unvollständig'],
  interrupted: ['warning', 'interrupted', 'unterbrochen'],
  running: ['warning', 'running', 'läuft'],
  withdrawn: ['bad', 'withdrawn', 'zurückgezogen'],
};

export function statusBadge(status: RunStatus, locale: Locale): Inline {
  const [tone, en, de] = STATUSES[status];
  return { badge: locale.say(en, de), tone };
}

/** The pass is named where a cell could be taken for another: in a study with variants there is one. */
export function cellName({ subject, item, variant, pass }: CellKey, locale: Locale): string {
  const isVariant = variant !== ORIGINAL;
  const repeat = isVariant && pass === 1 ? '' : `${locale.say('pass', 'Durchgang')} ${pass}`;
  return [subject, item, isVariant ? variant : '', repeat].filter(Boolean).join(' · ');
}

/** What smoke findings say, in words. */
export function titlesOf(codes: readonly string[], locale: Locale): string {
  return locale.list(distinct(codes).map((code) => quotation(findingTitle(code, locale), locale)));
}

/** "a, b, c and 4 more" */
export function firstOf(items: readonly string[], most: number, locale: Locale): string {
  if (items.length <= most + 1) return locale.list(items);
  const rest = locale.integer(items.length - most);
  return locale.list([...items.slice(0, most), locale.say(`${rest} more`, `${rest} weitere`)]);
}
