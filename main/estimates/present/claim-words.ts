import type { CellQuery } from '../../base/cells.ts';
import type { Figure, Inline } from '../../document/blocks.ts';
import type { Locale, Wording } from '../../document/locale.ts';
import type { Bounds } from '../../stats/intervals.ts';
import type { Decision, Difference } from '../shapes.ts';

type Decided = Decision & Pick<Difference, 'interval'>;

/** A difference of shares in percentage points. A digit is added where it would else read as none. */
export function pointsFigure(locale: Locale, difference: number, query?: CellQuery, sign = '+'): Figure {
  const points = 100 * difference;
  const digits = Math.abs(points) > 1e-9 && Math.abs(points) < 0.95 ? 1 : 0;
  return { figure: (points > 1e-9 ? sign : '') + locale.decimal(points, digits), value: difference, query };
}

/** "−2 to +10" */
export function rangeWords(locale: Locale, { low, high }: Bounds): string {
  const [from, to] = [low, high].map(
    (end) => pointsFigure(locale, end, undefined, low < 0 ? '+' : '').figure,
  );
  return `${from} ${locale.say('to', 'bis')} ${to}`;
}

/** "+12 points, 4 to 20" */
export function differenceWords(
  locale: Locale,
  { difference, interval }: Pick<Difference, 'difference' | 'interval'>,
  query?: CellQuery,
): Inline[] {
  const { say } = locale;
  if (difference === null) return [say('nothing graded on both sides', 'nichts auf beiden Seiten bewertet')];
  const figure = pointsFigure(locale, difference, query);
  const unit = /^[+−]1$/.test(figure.figure) ? say(' point', ' Punkt') : say(' points', ' Punkte');
  return [figure, unit, interval ? `, ${rangeWords(locale, interval)}` : ''];
}

const VERDICTS = {
  better: [['better', 'besser'], 'good'],
  worse: [['worse', 'schlechter'], 'bad'],
  same: [['within the margin', 'innerhalb der Toleranz'], 'neutral'],
  undecided: [['undecided', 'unentschieden'], 'neutral'],
} as const satisfies Record<Decision['verdict'], [Wording, string]>;

/** For a table: the verdict, and why there is none. */
export function verdictWords(locale: Locale, decided: Decided): Inline[] {
  if (decided.reason === 'superseded') return [locale.say('not tested', 'nicht geprüft')];
  const [[en, de], tone] = VERDICTS[decided.verdict];
  const why = whyUndecided(locale, decided);
  return [{ badge: locale.say(en, de), tone }, why && ` ${why}`];
}

/** A clause without its full stop; empty for a decided claim. */
export function whyUndecided(
  locale: Locale,
  { reason, interval, possible, p = 1, moreRows }: Decided,
): string {
  const { say, integer } = locale;
  if (reason === 'confounded')
    return say(
      'they ran under different versions of their runtime',
      'sie liefen unter verschiedenen Versionen ihrer Laufzeitumgebung',
    );
  if (reason === 'unfinished') {
    const range = possible ? rangeWords(locale, possible) : '';
    return say(
      `the unfinished cells could decide it${range && `, and leave ${range} points possible`}`,
      `die unfertigen Zellen könnten es entscheiden${range && `; möglich bleiben ${range} Punkte`}`,
    );
  }
  if (reason !== 'too-few') return '';
  const excludesZero = interval && (interval.low > 0 || interval.high < 0);
  const but = !excludesZero
    ? ''
    : p <= 0.05
      ? say(
          'among this many comparisons, such a gap can be chance; ',
          'bei so vielen Vergleichen kann ein solcher Abstand Zufall sein; ',
        )
      : say(
          'too few tasks differ to rule out chance; ',
          'zu wenige Aufgaben unterscheiden sich, um Zufall auszuschließen; ',
        );
  return (
    but +
    (moreRows === undefined
      ? say('more rows would narrow the interval', 'mehr Zeilen würden das Intervall verengen')
      : say(
          `about ${integer(moreRows)} more rows could settle it`,
          `etwa ${integer(moreRows)} weitere Zeilen könnten es klären`,
        ))
  );
}

/** Under a table of verdicts. */
export function verdictNote({ say }: Locale, decisions: readonly Decision[]): string {
  const isAlone = decisions.some(({ verdict, studyWide }) => verdict !== 'undecided' && !studyWide);
  return (
    say(
      'A verdict comes from an exact test that allows for the number of comparisons, and holds however unfinished cells would have ended.',
      'Ein Urteil beruht auf einem exakten Test, der die Zahl der Vergleiche berücksichtigt, und gilt bei jedem Ausgang unfertiger Zellen.',
    ) +
    (isAlone
      ? say(
          ' The headline asks for more, as it chooses from all comparisons of the study.',
          ' Die Überschrift verlangt mehr, da sie aus allen Vergleichen der Studie wählt.',
        )
      : '')
  );
}
