import type { MeasuredCell } from '../../../base/cells.ts';
import type { Block } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import type { Glance } from '../../protocol.ts';
import { WARM_UP } from '../groups.ts';
import type { Determinism, Grade } from '../shapes.ts';
import { placeWords, startWord } from './words.ts';

type Cell = MeasuredCell<Determinism>;

/** Neither sameness nor difference is right or wrong. */
export function verdict(cell: Cell, grade: Grade, locale: Locale): Omit<Glance, 'output'> {
  return { verdict: verdictWords(cell, grade, locale), right: null };
}

function verdictWords({ variant, pass }: Cell, { same, partsAfter }: Grade, locale: Locale): string {
  const { say } = locale;
  if (variant === WARM_UP) return say('warm-up', 'Aufwärmen');
  if (pass === 1) return say('first pass', 'erster Durchgang');
  if (same) return say('same as pass 1', 'wie Durchgang 1');
  if (partsAfter === null) return say('not compared with pass 1', 'nicht mit Durchgang 1 verglichen');
  return `${say('parts from pass 1 at', 'weicht von Durchgang 1 ab bei')} ${placeWords(partsAfter, locale)}`;
}

export function gradeBlocks(
  _rig: unknown,
  { facts: { warm } }: Cell,
  words: string,
  locale: Locale,
): Block[] {
  const { say } = locale;
  const start =
    typeof warm === 'boolean' ? startWord(warm ? 'warm' : 'cold', locale) : say('unknown', 'unbekannt');
  return [
    {
      type: 'facts',
      items: [
        [say('Verdict', 'Ergebnis'), words],
        [say('Observed start', 'Beobachteter Start'), start],
      ],
    },
  ];
}
