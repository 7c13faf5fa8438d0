import { badInput, type Place } from '../../base/errors.ts';

const MEGABYTE = 1_000_000;

/** Below the longest string that JavaScript can hold. It also applies to a compressed file's content. */
const MAX_FILE_BYTES = 500 * MEGABYTE;
const MAX_ROWS = 2_000_000;
const MAX_COLUMNS = 20_000;
export const MAX_NESTING = 100;

export function checkSize(bytes: number, file: string): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw badInput(
    `The file holds ${Math.ceil(bytes / MEGABYTE)} MB of data; the limit is ${MAX_FILE_BYTES / MEGABYTE} MB.`,
    'Split it into several files, or drop the columns that the study does not read.',
    { file },
  );
}

export function checkRowCount(rows: number, file: string): void {
  if (rows <= MAX_ROWS) return;
  throw badInput(`The file has more than ${MAX_ROWS} rows.`, 'Take a sample, or split it.', { file });
}

export function checkColumnCount(columns: number, place: Place): void {
  if (columns <= MAX_COLUMNS) return;
  throw badInput(`The file has more than ${MAX_COLUMNS} columns.`, 'Save it with one row per case.', place);
}
