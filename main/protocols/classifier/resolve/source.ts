import { isBlank, readLabel, readNumber, readText } from '../../../base/cell-values.ts';
import { describePlace, RigbookError, type Place, type Problem } from '../../../base/errors.ts';
import type { RigPath } from '../../../base/findings.ts';
import type { Json } from '../../../base/json.ts';
import type { RowFields } from '../../../base/rows.ts';
import { madeUpId, type RigFiles, type TableRow } from '../../rig-files.ts';
import type { Label } from '../shapes.ts';
import type { LabelReading } from './labels.ts';
import { cellOf, requireColumn, type MappedTable } from './tables.ts';

const MOST_PROBLEMS = 10;

export interface DataRow {
  fields: RowFields;
  /** Null where it is made up. */
  id: string | null;
  label: Label;
  positive: boolean;
  task: string | null;
  /** By the column's name in the rig. */
  recorded: [column: string, score: number][];
}

export interface RowRules {
  /** Null for a source without labels. */
  labels: LabelReading | null;
  recorded: { column: string; at: RigPath }[];
}

type Report = (message: string, remedy: string) => void;

/** The rows of one source. Nothing doubtful is guessed or skipped: the error names each such row. */
export function readRows(tables: readonly MappedTable[], rules: RowRules, files: RigFiles): DataRow[] {
  checkTables(tables, files);
  const problems: Problem[] = [];
  const places = new Map<string, Place>();
  const rows = tables.flatMap((table) => {
    const remedy = 'A `recorded` subject needs a score in every row of every source.';
    const scoreColumns = rules.recorded.map(({ column, at }) => ({
      name: column,
      column: requireColumn(table, column, { at, remedy }, files),
    }));
    return table.rows.map((row, index): DataRow => {
      const report: Report = (message, remedy) => {
        if (problems.push({ message, remedy, place: row.place }) === MOST_PROBLEMS)
          throw new RigbookError('bad-input', problems);
      };
      const id = idOf(table, row, report);
      const shownId = id ?? madeUpId(table.name, index);
      const earlier = places.get(shownId);
      if (earlier && id !== '')
        report(`The id ${quoted(shownId)} is also that of ${describePlace(earlier)}.`, DUPLICATE_REMEDY);
      else places.set(shownId, row.place);
      const label = rules.labels ? labelOf(table, row, rules.labels, report) : '';
      return {
        fields: table.fieldsOf(row),
        id,
        label,
        positive: rules.labels?.positive.includes(label) ?? false,
        task: taskOf(table, row, report),
        recorded: scoreColumns.map(({ name, column }) => [name, scoreOf(table, row, column, report)]),
      };
    });
  });
  if (problems.length > 0) throw new RigbookError('bad-input', problems);
  return rows;
}

const DUPLICATE_REMEDY =
  'Give each row of a source its own id, or rename the column so that ids are made up.';

function checkTables(tables: readonly MappedTable[], files: RigFiles): void {
  const withTasks = tables.find((table) => table.hasTask);
  const unnamed = new Set<string>();
  for (const { name, at, hasTask, columns } of tables) {
    if (withTasks && !hasTask) {
      const message = `${name} has no task column, while ${withTasks.name} of the same source has one.`;
      throw files.problem(at, message, 'Add the column, or make the file a source of its own.');
    }
    if (columns.has('id')) continue;
    if (unnamed.has(name)) {
      const message = `Two files of this source are called ${name}, so their rows would get the same ids.`;
      throw files.problem(at, message, 'List each file once, rename one, or give the rows an id column.');
    }
    unnamed.add(name);
  }
}

function idOf(table: MappedTable, row: TableRow, report: Report): string | null {
  if (!table.columns.has('id')) return null;
  const id = readText(cellOf(row, table.columns.get('id'))).trim();
  if (id === '') report('This row has no id.', 'Give it one, or remove the id column.');
  return id;
}

function labelOf(table: MappedTable, row: TableRow, labels: LabelReading, report: Report): Label {
  const cell = cellOf(row, table.columns.get('label'));
  const label = readLabel(cell, table.table.decimalComma);
  if (label === null) report('This row has no label.', 'Label it, or remove the row.');
  else if (!labels.positive.includes(label) && !labels.negative.includes(label)) {
    report(
      `The label ${quoted(cell)} is neither positive ${JSON.stringify(labels.positive)} nor negative ${JSON.stringify(labels.negative)}.`,
      'Correct it, or list it under `labels.positive` or `labels.negative`.',
    );
  }
  return label ?? '';
}

function taskOf(table: MappedTable, row: TableRow, report: Report): string | null {
  const task = table.taskOf(row);
  if (task === '' && table.columns.has('task'))
    report('This row has no task.', 'Name its task, also where it is that of the row above.');
  return task;
}

function scoreOf(table: MappedTable, row: TableRow, column: string, report: Report): number {
  const cell = cellOf(row, column);
  const score = readNumber(cell, table.table.decimalComma);
  if (score !== null) return score;
  const what = isBlank(cell) ? 'is empty' : `is ${quoted(cell)}, which is not clearly a number`;
  report(`The score in the column "${column}" ${what}.`, 'Write a number such as 0.25, or remove the row.');
  return NaN;
}

function quoted(value: Json | undefined): string {
  const text = readText(value);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
