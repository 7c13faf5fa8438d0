import { columnKey, isBlank, readText } from '../../base/cell-values.ts';
import { badInput, type Place } from '../../base/errors.ts';
import type { Json } from '../../base/json.ts';
import { at, count } from '../../base/lists.ts';
import type { TableRow } from '../../protocols/rig-files.ts';
import { checkColumnCount } from './limits.ts';

/** A line of delimited text or a row of a sheet, before anyone knows which is the header. */
export interface GridRow {
  cells: Json[];
  place: Place;
}

export interface Rows {
  columns: string[];
  rows: TableRow[];
}

/** How far down a header may stand, empty rows aside. */
export const HEADER_REACH = 30;

export function filledCells({ cells }: GridRow): number {
  return count(cells, (cell) => !isBlank(cell));
}

/** How many of the expected columns the best of the first rows names, and which row that is. */
export function findHeader(
  grid: readonly GridRow[],
  expect: readonly string[],
): { index: number; named: number } {
  const top = grid.slice(0, HEADER_REACH);
  const wanted = new Set(expect.map(columnKey));
  const named = top.map(({ cells }) => {
    const keys = new Set(cells.map((cell) => columnKey(readText(cell))));
    return count(wanted, (key) => keys.has(key));
  });
  const most = Math.max(0, ...named);
  if (most > 0) return { index: named.indexOf(most), named: most };
  // A title fills one cell.
  return {
    index: Math.max(
      0,
      top.findIndex((row) => filledCells(row) > 1),
    ),
    named: 0,
  };
}

/** Names the cells of a grid without empty rows after its header. What stands above the header is a title. */
export function nameCells(grid: readonly GridRow[], expect: readonly string[]): Rows {
  if (grid.length === 0) return { columns: [], rows: [] };
  const { index } = findHeader(grid, expect);
  const header = at(grid, index);
  checkColumnCount(header.cells.length, header.place);
  const written = header.cells.map(headerText);
  // Files that were joined end to end repeat their header.
  const body = grid
    .slice(index + 1)
    .filter(({ cells }) => !written.every((name, column) => name === headerText(cells[column])));
  const columns = nameColumns(header, body, expect);
  const wanted = new Set(expect.map(columnKey));
  const needed = written.findLastIndex((name) => wanted.has(columnKey(name))) + 1;
  const width = written.findLastIndex((name) => name !== '') + 1;
  const rows = body.map((row) => {
    checkWidth(row, needed, width, written.length);
    const values = Object.fromEntries(columns.map(([name, column]) => [name, row.cells[column] ?? '']));
    return { values, place: row.place };
  });
  return { columns: columns.map(([name]) => name), rows };
}

function headerText(cell: Json | undefined): string {
  return readText(cell).trim();
}

/** Each column's name and position. One without a name, such as the index of pandas, goes by its number. */
function nameColumns(
  header: GridRow,
  body: readonly GridRow[],
  expect: readonly string[],
): [string, number][] {
  const columns = new Map<string, number>();
  header.cells.forEach((cell, column) => {
    const written = headerText(cell);
    if (written === '' && body.every(({ cells }) => isBlank(cells[column]))) return;
    if (columns.has(written) && expect.some((name) => columnKey(name) === columnKey(written))) {
      throw badInput(`Two columns are called "${written}".`, 'Rename or remove one.', header.place);
    }
    let name = written || `column ${column + 1}`;
    while (columns.has(name)) name += ` (column ${column + 1})`;
    columns.set(name, column);
  });
  return [...columns];
}

/** Empty cells at the end may be missing or spare; any other difference means that cells have shifted. */
function checkWidth({ cells, place }: GridRow, needed: number, width: number, padded: number): void {
  if (cells.length < needed) {
    throw badInput(
      `This row has ${cells.length} of the header's ${width} cells.`,
      'Complete or remove it. Text with a line break needs double quotes around it.',
      place,
    );
  }
  if (cells.length > padded && !cells.slice(padded).every(isBlank)) {
    throw badInput(
      `This row has ${cells.length} cells, but the header has ${width}.`,
      'Put double quotes around text or numbers that hold the separator.',
      place,
    );
  }
}
