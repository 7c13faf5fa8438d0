/** Builder 2 took a workbook's bare values, kept totals rows, and read the last number of an expected value. */
import { readNumber, readText } from '../../base/cell-values.ts';
import type { OwnParts } from '../../protocols/chat/protocol.ts';
import { cellOf, type CellReading, textOf } from '../../protocols/questions/expected-cells.ts';
import { resolve as resolveWith } from '../../protocols/questions/resolve.ts';
import type { QuestionsSource } from '../../protocols/questions/schema.ts';
import type { QuestionShapes } from '../../protocols/questions/shapes.ts';
import type { RigFiles, TableRow } from '../../protocols/rig-files.ts';
import { statedNumber } from './numbers-2.ts';

/**
 * What it asked, with today's expected values, so that `regrade` can mend a misread key. Its own expected values are
 * kept as materials too: a bundle that withheld them is reproduced from the reader's copy of the rows.
 */
export async function resolve(source: QuestionsSource, files: RigFiles): Promise<OwnParts<QuestionShapes>> {
  const { stimulus } = await resolveWith(
    source,
    withAllRows(files, ({ values, place }) => ({ values, place })),
    cellReading,
  );
  const today = await resolveWith(
    source,
    withAllRows(files, (row) => row),
  );
  return { ...today, stimulus };
}

function withAllRows(files: RigFiles, change: (row: TableRow) => TableRow): RigFiles {
  return {
    ...files,
    async table(...named) {
      const { columns, rows, decimalComma } = await files.table(...named);
      return { columns, decimalComma, rows: [...rows].map(change) };
    },
  };
}

const cellReading: CellReading = {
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
