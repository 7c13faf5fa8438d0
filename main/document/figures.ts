import type { CellQuery } from '../base/cells.ts';
import type { Figure, Table, TableCell } from './blocks.ts';
import type { Locale } from './locale.ts';
import { alignmentOf } from './table.ts';

export function absentFigure(reason: string, query?: CellQuery): Figure {
  return { figure: '–', value: null, absent: reason, query };
}

export function notMeasured({ say }: Locale): Figure {
  const words = say('not measured', 'nicht gemessen');
  return { ...absentFigure(words), figure: words };
}

/** A table cell that is shaded by its figure. */
export function heated(figure: Figure): TableCell {
  return figure.value === null ? figure : { content: figure, heat: figure.value };
}

/** Columns of figures stand to the right. */
export function tableOf(id: string, caption: string, titles: readonly string[], rows: TableCell[][]): Table {
  const columns = titles.map((title, column) => ({ title, ...alignmentOf(rows, column) }));
  return { type: 'table', id, caption, columns, rows };
}

export function countFigure(locale: Locale, value: number, query?: CellQuery): Figure {
  return { figure: locale.integer(value), value, query };
}

/** "2 of 3" */
export function fractionFigure(
  locale: Locale,
  numerator: number,
  denominator: number,
  query?: CellQuery,
): Figure {
  const figure = `${locale.integer(numerator)} ${locale.say('of', 'von')} ${locale.integer(denominator)}`;
  return shareFigure(locale, numerator, denominator, query, () => figure);
}

export function percentFigure(
  locale: Locale,
  numerator: number,
  denominator: number,
  query?: CellQuery,
): Figure {
  return shareFigure(locale, numerator, denominator, query, (share) => locale.percent(share));
}

export function decimalFigure(
  locale: Locale,
  value: number,
  digits: number,
  origin: { interval?: [low: number, high: number] | null; query?: CellQuery } = {},
): Figure {
  const figure: Figure = { figure: locale.decimal(value, digits), value, query: origin.query };
  if (origin.interval) {
    const [low, high] = origin.interval;
    const text = `[${locale.decimal(low, digits)}${locale.say(',', ';')} ${locale.decimal(high, digits)}]`;
    figure.interval = { low, high, text };
  }
  return figure;
}

function shareFigure(
  locale: Locale,
  numerator: number,
  denominator: number,
  query: CellQuery | undefined,
  write: (share: number) => string,
): Figure {
  if (denominator === 0) return absentFigure(locale.say('no graded cells', 'keine bewerteten Zellen'), query);
  const value = numerator / denominator;
  return { figure: write(value), value, numerator, denominator, query };
}

export function smallestDifferenceWords({ say, integer }: Locale, difference: number): string {
  const points = integer(100 * difference);
  return say(
    `With this many tasks, a true difference of less than about ${points} points can go unnoticed.`,
    `Bei dieser Zahl von Aufgaben kann ein wirklicher Unterschied von weniger als etwa ${points} Punkten unbemerkt bleiben.`,
  );
}

/** "65% [45–85]" */
export function withPercentInterval(
  locale: Locale,
  figure: Figure,
  interval: { low: number; high: number } | null | undefined,
): Figure {
  if (!interval) return figure;
  const [low, high] = [interval.low, interval.high].map((end) => locale.percent(end).replace(/\s?%/, ''));
  return { ...figure, interval: { ...interval, text: `[${low}–${high}]` } };
}
