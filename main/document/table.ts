import type { Table, TableCell, TableColumn, Text } from './blocks.ts';
import { cellParts, inlinesOf, isFigure } from './plain.ts';

/** A column with the way to its cells, so that a title and its cells cannot get out of step. */
export type Field<Row> = readonly [
  title: Text,
  cell: (row: Row) => TableCell,
  layout?: Omit<TableColumn, 'title'>,
];

/** Columns of figures stand to the right, unless their layout says otherwise. A false field is left out. */
export function table<Row>(
  parts: Pick<Table, 'id' | 'caption' | 'note'>,
  entries: readonly Row[],
  fields: readonly (Field<Row> | false | null | undefined)[],
): Table {
  const shown = fields.filter((field) => !!field);
  const rows = entries.map((entry) => shown.map(([, cell]) => cell(entry)));
  const columns = shown.map(([title, , layout], index) => ({
    title,
    ...alignmentOf(rows, index),
    ...layout,
  }));
  return { type: 'table', ...parts, columns, rows };
}

export function alignmentOf(rows: readonly TableCell[][], column: number): Pick<TableColumn, 'align'> {
  const isBareFigure = (cell: TableCell = ''): boolean => inlinesOf(cellParts(cell).content).every(isFigure);
  return rows.some((row) => isBareFigure(row[column])) ? { align: 'right' } : {};
}
