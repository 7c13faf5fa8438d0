import type { CellQuery } from '../../../base/cells.ts';
import type { Block, Figure, Inline, Text } from '../../../document/blocks.ts';
import { countFigure } from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import type { Bounds } from '../../../stats/shares.ts';
import type { ResultColumn } from '../../protocol.ts';
import { type ChangedItems, contrastsOf, type FactorEffect } from '../effects.ts';
import type { ChatShapes, ChatSummary } from '../shapes.ts';

type Column = ResultColumn<ChatShapes>;

export interface ShownEffect extends FactorEffect {
  column: Column;
  /** The cells on both sides. */
  query: CellQuery;
}

export function effectsIn(columns: readonly Column[]): ShownEffect[] {
  return columns.flatMap((column) => {
    const contrasts = column.rig.stimulus.setups ? contrastsOf(column.rig.stimulus.setups) : [];
    return ((column.summary as ChatSummary).effects ?? []).map((effect) => {
      const pairs = contrasts.find(
        ({ factor, level }) => factor === effect.factor && level === effect.level,
      )?.pairs;
      return {
        ...effect,
        column,
        query: { runs: column.runs, subjects: [effect.subject], variants: pairs?.flat() },
      };
    });
  });
}

export function isClear({ interval }: { interval: Bounds | null }): boolean {
  return interval !== null && (interval.low > 0 || interval.high < 0);
}

/** A difference of shares in percentage points. A digit is added where it would else read as none. */
export function pointsFigure(locale: Locale, difference: number, query?: CellQuery, sign = '+'): Figure {
  const points = 100 * difference;
  const digits = Math.abs(points) > 1e-9 && Math.abs(points) < 0.95 ? 1 : 0;
  return { figure: (points > 1e-9 ? sign : '') + locale.decimal(points, digits), value: difference, query };
}

/** "+12 points, 4 to 20" */
export function differenceWords(
  locale: Locale,
  { difference, interval }: Pick<FactorEffect, 'difference' | 'interval'>,
  query: CellQuery,
): Inline[] {
  if (difference === null)
    return [locale.say('nothing graded on both sides', 'nichts auf beiden Seiten bewertet')];
  const figure = pointsFigure(locale, difference, query);
  const unit = /^[+−]1$/.test(figure.figure)
    ? locale.say(' point', ' Punkt')
    : locale.say(' points', ' Punkte');
  const [low, high] = interval
    ? [interval.low, interval.high].map(
        (end) => pointsFigure(locale, end, undefined, interval.low < 0 ? '+' : '').figure,
      )
    : [];
  return [figure, unit, interval ? `, ${low} ${locale.say('to', 'bis')} ${high}` : ''];
}

function costWords({ say, decimal }: Locale, { secondsRatio, query }: ShownEffect): Inline[] {
  if (secondsRatio === null) return [];
  const digits = secondsRatio >= 3 ? 0 : secondsRatio >= 0.095 ? 1 : 2;
  const figure = { figure: decimal(secondsRatio, digits), value: secondsRatio, query };
  return say<Inline[]>([', at ', figure, ' times the seconds'], [', bei ', figure, '-facher Dauer']);
}

/** From the fullest to the briefest; none where nothing was graded on both sides. */
export function effectHeadlines(columns: readonly Column[], locale: Locale): Text[] {
  const { say } = locale;
  const all = effectsIn(columns).filter(({ difference }) => difference !== null);
  const weight = (effect: ShownEffect): number =>
    2 * Number(isClear(effect)) + Math.abs(effect.difference ?? 0);
  const [top] = all.toSorted((a, b) => weight(b) - weight(a));
  if (!top) return [];
  const words = differenceWords(locale, top, top.query);
  const lead = isClear(top)
    ? all.length > 1
      ? say('The largest effect is that of ', 'Am stärksten wirkt ')
      : ''
    : say('No setup is clearly better; ', 'Kein Aufbau ist klar besser; ');
  const what = say(
    `${top.level} against ${top.against} on ${top.subject}: `,
    `${top.level} statt ${top.against} bei ${top.subject}: `,
  );
  const opening = lead || say('Setup ', 'Aufbau ');
  const brief = isClear(top)
    ? say('Largest effect of a setup: ', 'Größte Wirkung eines Aufbaus: ')
    : say('No setup is clearly better: ', 'Kein Aufbau ist klar besser: ');
  return [
    [opening + what, ...words, ...costWords(locale, top), '.'],
    [opening + what, ...words, '.'],
    [brief, ...words, '.'],
  ];
}

export function effectBlocks(columns: readonly Column[], locale: Locale): Block[] {
  const { say } = locale;
  const effects = effectsIn(columns);
  if (effects.length === 0) return [];
  const items = effects.map((effect): Text => {
    const { subject, level, against, column, query, difference, ungraded } = effect;
    const changed = ({ count: all, items: names }: ChangedItems): Figure =>
      countFigure(locale, all, { ...query, items: all > names.length ? undefined : names });
    const [fixed, broken] = [changed(effect.fixed), changed(effect.broken)];
    const left = countFigure(locale, ungraded, { ...query, statuses: ['truncated', 'error', 'missing'] });
    const cost = costWords(locale, effect);
    const isOnlyTimed = difference === null && ungraded === 0 && cost.length > 0;
    return [
      `${subject}${columns.length > 1 ? ` (${column.label})` : ''}, ${effect.factor}, ${say('against', 'statt')} ${against}, `,
      { strong: level },
      ...(isOnlyTimed ? cost : [': ', ...differenceWords(locale, effect, query), ...cost]),
      '.',
      ...(difference === null
        ? []
        : say<Inline[]>(
            [' It fixed ', fixed, ' and broke ', broken, '.'],
            [' Behoben: ', fixed, ', neu falsch: ', broken, '.'],
          )),
      ...(ungraded === 0
        ? []
        : say<Inline[]>(
            [' Left out as not graded: ', left, '.'],
            [' Unbewertet und daher nicht verglichen: ', left, '.'],
          )),
    ];
  });
  const explanation = say(
    'What each change does, item by item, in percentage points of right answers with a 95% interval. An interval that includes zero shows no clear difference.',
    'Was jede Änderung bewirkt, Aufgabe für Aufgabe verglichen, in Prozentpunkten richtiger Antworten mit 95-%-Intervall. Schließt ein Intervall null ein, ist kein Unterschied belegt.',
  );
  return [
    ...(effects.some(({ difference }) => difference !== null)
      ? [{ type: 'paragraph' as const, text: explanation }]
      : []),
    { type: 'list', items },
  ];
}
