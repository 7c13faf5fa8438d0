/** Builder 2 took a workbook's bare values, kept totals rows, and read the last number of an expected value. */
import { readNumber, readText } from '../../base/cell-values.ts';
import { cellOf, type CellReading, textOf } from '../../protocols/questions/expected-cells.ts';
import type { RigFiles } from '../../protocols/rig-files.ts';
import { statedNumber } from './numbers-2.ts';

export function withBareValues(files: RigFiles): RigFiles {
  return {
    ...files,
    async table(...named) {
      const { columns, rows, decimalComma } = await files.table(...named);
      return { columns, decimalComma, rows: [...rows].map(({ values, place }) => ({ values, place })) };
    },
  };
}

export const cellReading: CellReading = {
  itemsOf(template, row) {
    const cell = cellOf(template, row);
    return Array.isArray(cell) ? cell.map(readText) : [textOf(template, row)];
  },
  expectedNumber(template, row, { notation, after }) {
    const [cell, text] = [cellOf(template, row) ?? template, textOf(template, row)];
    const typed =
      typeof cell === 'number'
        ? cell
        : row.decimalComma && /^-?\d+,\d+$/.test(text.trim())
          ? readNumber(text, true)
          : null;
    return { text, value: typed ?? statedNumber(text, notation, after) };
  },
};
