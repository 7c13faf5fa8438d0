import { at } from '../../main/base/lists.ts';
import type { Figure } from './benchmark.ts';

const HEADER = ['Figure', 'Measured', 'Beside', 'Ratio', 'Target'];

export function isMissed(figure: Figure): boolean {
  const { target } = figure;
  const judged = figure.beside ? ratioOf(figure) : figure.value;
  if (!target || judged === null) return false;
  return !('atMost' in target ? judged <= target.atMost : judged >= target.atLeast);
}

/** A Markdown table, ready for the docs. */
export function drawFigures(figures: readonly Figure[]): string {
  const rows = figures.map(rowOf);
  const widths = HEADER.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => at(row, column).length)),
  );
  return [HEADER, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((text, column) => text.padEnd(at(widths, column))).join(' | ')} |`)
    .join('\n');
}

function ratioOf({ value, beside, inverse }: Figure): number | null {
  if (value === null || !beside || beside.value === null) return null;
  return inverse ? beside.value / value : value / beside.value;
}

function rowOf(figure: Figure): string[] {
  const { what, unit, value, beside, inverse } = figure;
  const ratio = ratioOf(figure);
  return [
    what,
    amount(value, unit),
    beside ? `${beside.what}: ${amount(beside.value, unit)}` : '',
    ratio === null ? '' : `${ratio.toFixed(2)}×${inverse ? ' faster' : ''}`,
    verdictOf(figure),
  ];
}

function verdictOf(figure: Figure): string {
  const { target, beside, unit } = figure;
  if (!target) return '';
  const [sign, bound] = 'atMost' in target ? ['≤', target.atMost] : ['≥', target.atLeast];
  const isKnown = (beside ? ratioOf(figure) : figure.value) !== null;
  const verdict = !isKnown ? 'unknown' : isMissed(figure) ? 'MISSED' : 'met';
  return `${sign} ${beside ? `${bound}×` : amount(bound, unit)}: ${verdict}`;
}

function amount(value: number | null, unit: Figure['unit']): string {
  const rounded = (number: number): string =>
    String(number >= 1000 ? Math.round(number) : Number(number.toPrecision(3)));
  if (value === null) return 'not measured';
  if (unit === 'number') return rounded(value);
  if (unit === 'seconds') return value < 1 ? `${rounded(value * 1000)} ms` : `${rounded(value)} s`;
  return value < 2 ** 20 ? `${rounded(value / 2 ** 10)} KiB` : `${rounded(value / 2 ** 20)} MiB`;
}
