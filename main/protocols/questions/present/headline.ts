import { at } from '../../../base/lists.ts';
import type { Figure, Inline, Text } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import { isClear } from '../../chat/present/effects.ts';
import { isSharedOut, type ShownSpeed, speedFigure, speedsIn } from '../../chat/present/speed.ts';
import type { SpeedMeasure } from '../../chat/speed.ts';
import type { Score } from '../shapes.ts';
import { type Column, rateFigure, sourceTitle } from './scores.ts';

/** From the fullest wording to the briefest. Of the first machine and the largest source; the table has all. */
export function headlines(columns: readonly Column[], locale: Locale): Text[] {
  const { say } = locale;
  const column = at(columns, 0);
  const { scores, sources, differences } = column.summary;
  const largest = at(
    sources.toSorted((a, b) => b.rows - a.rows),
    0,
  ).source;
  const ranked = scores
    .filter(({ source, of }) => source === largest && of > 0)
    .sort((a, b) => (b.rate ?? 0) - (a.rate ?? 0));
  const [best, second] = ranked;
  if (!best) return [say('No answer was graded.', 'Keine Antwort wurde bewertet.')];
  const places = [
    sources.length > 1 && sourceTitle(largest, locale),
    columns.length > 1 && column.label,
  ].filter(Boolean);
  const where = places.length > 0 ? ` (${places.join(', ')})` : '';
  const rate = (score: Score): Figure => ({ ...rateFigure(locale, column, score), interval: undefined });
  const told = (who: string, score: Score): Inline[] =>
    say<Inline[]>(
      [`${who} answers `, rate(score), ` of the questions rightly${where}`],
      [`${who} beantwortet `, rate(score), ` der Fragen richtig${where}`],
    );
  if (!second) {
    const ends = best.interval && [best.interval.low, best.interval.high].map((end) => locale.percent(end));
    const interval = ends
      ? say(
          `; the 95% interval runs from ${ends[0]} to ${ends[1]}.`,
          `; das 95-%-Intervall reicht von ${ends[0]} bis ${ends[1]}.`,
        )
      : '.';
    return [
      [...told(best.subject, best), interval],
      [...told(say('The model', 'Das Modell'), best), '.'],
    ];
  }
  const lead = differences.find(
    (one) =>
      one.subject === best.subject &&
      one.against === second.subject &&
      one.source === largest &&
      one.variant === best.variant,
  );
  const [clear, unclear] = [
    say('a clear lead', 'ein belegter Vorsprung'),
    say('no clear difference', 'kein belegter Unterschied'),
  ];
  const verdict = lead && isClear(lead) && (lead.difference ?? 0) > 0 ? clear : unclear;
  const next = ranked.length > 2 ? say(', the next best, ', ', danach folgt ') : ', ';
  return [
    [
      ...told(best.subject, best),
      `${next}${second.subject}${ranked.length > 2 ? say(', ', ' mit ') : ' '}`,
      rate(second),
      `: ${verdict}.`,
    ],
    [
      say('The best model gets ', 'Das beste Modell erreicht '),
      rate(best),
      say(' right, the next ', ', das nächste '),
      rate(second),
      `${where}: ${verdict}.`,
    ],
  ];
}

export function speedHeadlines(columns: readonly Column[], locale: Locale): Text[] {
  const { say } = locale;
  if (isSharedOut(columns))
    return [
      say(
        'The models ran on different machines, so their speeds are not compared.',
        'Die Modelle liefen auf verschiedenen Rechnern; ihr Tempo wird daher nicht verglichen.',
      ),
    ];
  const entries = speedsIn(columns).filter(({ tokensPerSecond }) => tokensPerSecond !== null);
  const [fastest, ...others] = entries.sort((a, b) => (b.tokensPerSecond ?? 0) - (a.tokensPerSecond ?? 0));
  if (!fastest)
    return [
      say(
        'No request found its model loaded, so there is no speed.',
        'Keine Anfrage fand ihr Modell geladen vor; eine Geschwindigkeit gibt es daher nicht.',
      ),
    ];
  const bare = (entry: ShownSpeed, key: SpeedMeasure): Figure => ({
    ...speedFigure(locale, entry, key),
    interval: undefined,
  });
  const slowest = others.at(-1);
  const writes = (who: string): Inline[] => [
    `${who} ${say('writes', 'schreibt')} `,
    bare(fastest, 'tokensPerSecond'),
    say(' tokens a second', ' Token je Sekunde'),
  ];
  const rest: Inline[] = slowest
    ? [`, ${slowest.title} `, bare(slowest, 'tokensPerSecond')]
    : fastest.firstTokenMs === null
      ? []
      : [say(', the first after ', ', das erste nach '), bare(fastest, 'firstTokenMs'), ' ms'];
  return [
    [...writes(fastest.title), ...rest, '.'],
    [...writes(say('The fastest model', 'Das schnellste Modell')), '.'],
  ];
}
