import { readText } from '../../../base/cell-values.ts';
import { keptIn } from '../../../base/lists.ts';
import type { RigFiles, TableRow } from '../../rig-files.ts';
import type { SourceAnalysis } from '../shapes.ts';
import { CONVERSATION } from './logs.ts';
import { cellOf, findColumn, type MappedTable } from './tables.ts';

const MOST_VALUES = 200;

/** For those of the columns that the source has. Values that differ only in case or outer spaces are one. */
export function slicesOf(
  columns: readonly string[],
  tables: readonly MappedTable[],
  files: RigFiles,
): NonNullable<SourceAnalysis['slices']> {
  return columns.flatMap((column, index) => {
    const readers = tables.map((table): ((row: TableRow) => string) | null => {
      const found = findColumn(table, column, ['slices', index], files);
      const field = table.fields.find((one) => one === column);
      return found !== null
        ? (row) => readText(cellOf(row, found))
        : field
          ? (row) => table.fieldsOf(row)[field] ?? ''
          : null;
    });
    if (readers.every((read) => read === null)) return [];
    const [values, numbers] = [[] as string[], new Map<string, number>()];
    const ofRow = tables.flatMap(({ rows }, file) =>
      rows.map((row) => {
        const value = (readers[file]?.(row) ?? '').trim().normalize('NFC');
        return keptIn(numbers, value.toLowerCase(), () => values.push(value) - 1);
      }),
    );
    if (values.length > MOST_VALUES)
      throw files.problem(
        ['slices', index],
        `The column "${column}" has more than ${MOST_VALUES} values.`,
        'Slice by a column that groups the rows.',
      );
    return { column, values, ofRow };
  });
}

export function conversationsOf(tables: readonly MappedTable[]): number[] {
  const numbers = new Map<string, number>();
  return tables.flatMap(({ rows }) =>
    rows.map((row) => keptIn(numbers, readText(cellOf(row, CONVERSATION)), () => numbers.size)),
  );
}
