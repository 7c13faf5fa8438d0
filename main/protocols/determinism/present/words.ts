import type { Locale } from '../../../document/locale.ts';
import type { GroupResult, Parting, Seeds, Start } from '../shapes.ts';

export function startWord(start: Start, { say }: Locale): string {
  return start === 'cold' ? say('cold', 'kalt') : 'warm';
}

export function seedsWords(seeds: Seeds, { say }: Locale): string {
  return seeds === 'same' ? say('fixed seed', 'fester Seed') : say('varied seed', 'wechselnder Seed');
}

export function groupWords(
  group: Pick<GroupResult, 'prompt' | 'setting' | 'start' | 'seeds'>,
  locale: Locale,
): string {
  return [group.prompt, group.setting, startWord(group.start, locale), seedsWords(group.seeds, locale)].join(
    ', ',
  );
}

/** Counts from 1, as readers do. */
export function placeWords(after: Parting['after'], locale: Locale): string {
  return `${locale.say('character', 'Zeichen')} ${locale.integer(after + 1)}`;
}
