import type { MeasuredCell } from '../../../base/cells.ts';
import type { Block } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import { settingsText } from '../../chat/generation.ts';
import type { Glance, ShownCell } from '../../protocol.ts';
import { WARM_UP } from '../groups.ts';
import type { Determinism } from '../shapes.ts';
import { placeWords, startWord } from './words.ts';

type Cell = MeasuredCell<Determinism>;

/** Neither sameness nor difference is right or wrong. */
export function glance(cell: Cell, locale: Locale): Glance {
  return { verdict: verdictWords(cell, locale), right: null, output: cell.output?.content ?? '' };
}

function verdictWords({ variant, pass, grade }: Cell, locale: Locale): string {
  const { say } = locale;
  if (variant === WARM_UP) return say('warm-up', 'Aufwärmen');
  if (grade && pass === 1) return say('first pass', 'erster Durchgang');
  if (grade?.same) return say('same as pass 1', 'wie Durchgang 1');
  if (!grade || grade.partsAfter === null)
    return say('not compared with pass 1', 'nicht mit Durchgang 1 verglichen');
  return `${say('parts from pass 1 at', 'weicht von Durchgang 1 ab bei')} ${placeWords(grade.partsAfter, locale)}`;
}

export function presentCell({ cell, input }: ShownCell<Determinism>, locale: Locale): Block[] {
  const { say } = locale;
  const { warm } = cell.facts;
  const start =
    typeof warm === 'boolean' ? startWord(warm ? 'warm' : 'cold', locale) : say('unknown', 'unbekannt');
  const blocks: Block[] = [
    {
      type: 'facts',
      items: [
        [say('Verdict', 'Ergebnis'), verdictWords(cell, locale)],
        [say('Observed start', 'Beobachteter Start'), start],
        [say('Settings', 'Einstellungen'), input ? { code: settingsText(input.generation) } : '–'],
      ],
    },
  ];
  const quote = (label: string, text: string): void => void blocks.push({ type: 'excerpt', label, text });
  for (const { role, content } of input?.messages ?? [])
    quote(role === 'system' ? 'System' : 'Prompt', content);
  if (cell.output?.thinking) quote(say('Reasoning', 'Denktext'), cell.output.thinking);
  if (cell.output) quote(say('Reply', 'Antwort'), cell.output.content);
  return blocks;
}
