import { digestOfJson, type Digest } from '../../../base/hash.ts';
import { count, distinct } from '../../../base/lists.ts';
import { TEXT_FIELDS, type RowFields, type TextField } from '../../../base/rows.ts';
import type { Leakage } from '../shapes.ts';
import type { MappedTable } from './tables.ts';

/** The fields that every one of the files has. */
export function commonFields(tables: readonly MappedTable[]): TextField[] {
  return TEXT_FIELDS.filter((field) => tables.every((table) => table.fields.includes(field)));
}

export function leakageOf(test: readonly MappedTable[], training: readonly MappedTable[]): Leakage {
  const both = [...test, ...training];
  const fields = commonFields(both);
  const by = both.every((table) => table.hasTask) ? 'task' : 'request';
  const comparable = by === 'task' || fields.includes('request');
  return {
    tasks: comparable ? taskOverlap(test, training, by) : null,
    rows: fields.length > 0 ? rowOverlap(test, training, fields) : null,
  };
}

function taskOverlap(
  test: readonly MappedTable[],
  training: readonly MappedTable[],
  by: 'task' | 'request',
): Leakage['tasks'] {
  const tasksIn = (tables: readonly MappedTable[]): Digest[] =>
    tables.flatMap((table) =>
      table.rows.map((row) =>
        digestOfJson(by === 'task' ? table.taskOf(row) : table.fieldsOf(row).request?.trim()),
      ),
    );
  const trained = new Set(tasksIn(training));
  const ofRows = tasksIn(test);
  const tasks = distinct(ofRows);
  const isTrained = (task: Digest): boolean => trained.has(task);
  return { by, shared: count(tasks, isTrained), of: tasks.length, rows: count(ofRows, isTrained) };
}

function rowOverlap(
  test: readonly MappedTable[],
  training: readonly MappedTable[],
  fields: TextField[],
): Leakage['rows'] {
  const digest = (row: RowFields): Digest => digestOfJson(fields.map((field) => row[field]));
  const rowsIn = (tables: readonly MappedTable[]): Digest[] =>
    tables.flatMap((table) => table.rows.map((row) => digest(table.fieldsOf(row))));
  const trained = new Set(rowsIn(training));
  const rows = rowsIn(test);
  return { fields, shared: count(rows, (row) => trained.has(row)), of: rows.length };
}
