import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { readText } from '../../base/cell-values.ts';
import { badInput, codeOf, unfinished } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { delimitedLine } from './delimited.ts';
import { formatOfName } from './table.ts';

/** Writes rows in the format that the name says. The file appears whole or not at all. */
export async function writeTable(file: string, columns: string[], rows: Iterable<JsonObject>): Promise<void> {
  const pieces = piecesOf(file, columns, rows);
  const partial = `${file}.${randomUUID()}.part`;
  try {
    await mkdir(dirname(file), { recursive: true });
    await pipeline(pieces, createWriteStream(partial));
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    const code = codeOf(error);
    if (code === '') throw error;
    if (code === 'ENOSPC') throw unfinished(`The disk is too full for ${file}.`, 'Free some space.');
    throw badInput(`The file cannot be written (${code}).`, 'Choose another path.', { file });
  }
}

function piecesOf(file: string, columns: string[], rows: Iterable<JsonObject>): Iterable<string> {
  const format = formatOfName(file);
  if (format === 'csv' || format === 'tsv') return delimited(columns, rows, format === 'csv' ? ',' : '\t');
  if (format === 'jsonl') return Iterator.from(rows).map((row) => `${JSON.stringify(row)}\n`);
  if (format === 'json') return jsonList(rows);
  throw badInput('The name does not say which format to write.', 'End it in .csv, .tsv, .json or .jsonl.', {
    file,
  });
}

function* delimited(columns: string[], rows: Iterable<JsonObject>, delimiter: string): Iterable<string> {
  yield delimitedLine(columns, delimiter);
  for (const row of rows) {
    yield delimitedLine(
      columns.map((column) => (Object.hasOwn(row, column) ? readText(row[column]) : '')),
      delimiter,
    );
  }
}

function* jsonList(rows: Iterable<JsonObject>): Iterable<string> {
  let separator = '';
  yield '[';
  for (const row of rows) {
    yield `${separator}\n${JSON.stringify(row)}`;
    separator = ',';
  }
  yield '\n]\n';
}
