import type { Figure, Inline, Text } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import { isSharedOut, type ShownSpeed, speedFigure, speedsIn } from '../../chat/present/speed.ts';
import type { SpeedMeasure } from '../../chat/speed.ts';
import type { ResultColumn } from '../../protocol.ts';
import type { QuestionShapes } from '../shapes.ts';

/** From the fullest wording to the briefest. */
export function speedHeadlines(columns: readonly ResultColumn<QuestionShapes>[], locale: Locale): Text[] {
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
