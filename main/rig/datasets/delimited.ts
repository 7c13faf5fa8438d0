import Papa from 'papaparse';
import { mayBeGrouped, readText } from '../../base/cell-values.ts';
import { badInput } from '../../base/errors.ts';
import { at, count } from '../../base/lists.ts';
import type { DataTable } from '../../protocols/rig-files.ts';
import { filledCells, findHeader, HEADER_REACH, nameCells, type GridRow } from './grid.ts';
import { checkRowCount } from './limits.ts';
import { lineCounter } from './lines.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_CHARACTERS = 1_000_000;
/** The engine copies a shorter part of a text by itself. */
const SHORTEST_SLICE = 13;

interface Dialect {
  delimiter: string;
  quoted: boolean;
}

interface Parsed {
  grid: GridRow[];
  /** The line of the first row whose quotes do not pair up. */
  brokenLine: number | null;
}

/** CSV, TSV and their kin. The separator is found from the content; `preferred` decides a tie. */
export function readDelimited(content: string, file: string, preferred: string, expect: string[]): DataTable {
  // Excel names the separator in a line of its own.
  const [announcement = '', announced] = /^"?sep=(.)"?(?=[\r\n])/i.exec(content) ?? [];
  const text = withPlainLineEnds(content.slice(announcement.length));
  const delimiter = announced ?? findDelimiter(text.slice(0, SAMPLE_CHARACTERS), preferred, expect);
  const { grid, brokenLine } = parseInDialect(text, file, delimiter, expect);
  if (brokenLine !== null) {
    throw badInput(
      'A quoted cell in this row is not closed, or holds a lone double quote.',
      'Close the cell, and write a double quote inside it twice.',
      { file, line: brokenLine },
    );
  }
  return { ...nameCells(grid, expect), decimalComma: usesDecimalComma(grid, delimiter) };
}

/** Standard quoting, unless the file shows another habit. */
function parseInDialect(text: string, file: string, delimiter: string, expect: string[]): Parsed {
  const standard = parse(text, file, { delimiter, quoted: true });
  const names = standard.grid[findHeader(standard.grid, expect).index]?.cells.slice(1) ?? [];
  const padded = names.length > 0 && names.every((name) => readText(name).startsWith(' '));
  if (padded) return parse(withoutPadding(text, delimiter), file, { delimiter, quoted: true });
  if (standard.brokenLine === null || delimiter !== '\t') return standard;
  // Plain TSV knows no quoting: a quote is then a character like any other.
  const plain = parse(text, file, { delimiter, quoted: false });
  return isRectangular(plain.grid, expect) ? plain : standard;
}

/** Typed files have spaces after each separator, which are no part of the cell. */
function withoutPadding(text: string, delimiter: string): string {
  const separator = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(new RegExp(`(^|\n|${separator}) *((?:"[^"]*")*)`, 'g'), '$1$2');
}

/** A file without any LF of its own was converted as a whole, line breaks inside its cells included. */
function withPlainLineEnds(text: string): string {
  if (!/(?<!\r)\n/.test(text)) return text.replace(text.includes('\n') ? /\r+\n/g : /\r/g, '\n');
  if (/[\r\n]+/.exec(text)?.[0].includes('\n')) return text;
  // CR ends its rows, and LF stands in its quoted cells.
  return text.replace(/(?<=^|[\r\n,;\t|])((?:"[^"]*")+)|\r\n?/g, (_, cell?: string) => cell ?? '\n');
}

function parse(text: string, file: string, { delimiter, quoted }: Dialect, most = Infinity): Parsed {
  const parsed: Parsed = { grid: [], brokenLine: null };
  const lineAt = lineCounter(text);
  let start = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    fastMode: !quoted,
    step({ data, errors, meta }, parser) {
      const cells = data.map(detached);
      const row = { cells, place: { file, line: lineAt(start) } };
      start = meta.cursor;
      const ending = text.slice(Math.max(0, start - 3), start);
      if (ending.endsWith('\r\n') && !(quoted && ending.startsWith('"') && !cells.at(-1)?.endsWith('"\r'))) {
        cells.push((cells.pop() ?? '').replace(/\r$/, ''));
      }
      if (errors.length > 0) parsed.brokenLine ??= row.place.line;
      if (filledCells(row) > 0) checkRowCount(parsed.grid.push(row), file);
      if (parsed.grid.length >= most) parser.abort();
    },
  });
  return parsed;
}

/** A slice would keep the whole file's text in memory, at two bytes a character if any of it needs them. */
function detached(cell: string): string {
  return cell.length < SHORTEST_SLICE ? cell : Buffer.from(cell).toString();
}

/** The separator under which the header names most expected columns, and most rows are as wide as it. */
function findDelimiter(sample: string, preferred: string, expect: string[]): string {
  const trials = [preferred, ...DELIMITERS].map((delimiter) => {
    const { grid } = parse(sample, '', { delimiter, quoted: true }, 2 * HEADER_REACH);
    const { index, named } = findHeader(grid, expect);
    const width = grid[index]?.cells.length ?? 0;
    const even = width > 1 ? count(grid, ({ cells }) => cells.length === width) : 0;
    return { delimiter, named, even, width };
  });
  trials.sort((a, b) => b.named - a.named || b.even - a.even || b.width - a.width);
  return at(trials, 0).delimiter;
}

function isRectangular(grid: readonly GridRow[], expect: string[]): boolean {
  const table = grid.slice(findHeader(grid, expect).index);
  return table.every(({ cells }) => cells.length === at(table, 0).cells.length);
}

/** Told from the numbers in the file, as semicolons also come with decimal points. */
function usesDecimalComma(grid: readonly GridRow[], delimiter: string): boolean {
  const holds = (fits: (text: string) => boolean): boolean =>
    grid.some(({ cells }) => cells.some((cell) => fits(readText(cell).trim())));
  const clearly = (shape: RegExp): boolean => holds((text) => shape.test(text) && !mayBeGrouped(text));
  const [withComma, withPoint] = [/^[+-]?\d+,\d+$/, /^[+-]?\d+\.\d+$/];
  if (!holds((text) => withComma.test(text))) return false;
  return clearly(withComma) || (delimiter === ';' && !clearly(withPoint));
}

/** Cells are not guarded against spreadsheet formulas: this is data for programs, and must stay as it is. */
export function delimitedLine(cells: string[], delimiter: string): string {
  return `${Papa.unparse([cells], { delimiter })}\n`;
}
