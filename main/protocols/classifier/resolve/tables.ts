import { matchColumns, readText } from '../../../base/cell-values.ts';
import type { RigPath } from '../../../base/findings.ts';
import { reached } from '../../../base/json.ts';
import { at as itemAt, distinct } from '../../../base/lists.ts';
import { TEXT_FIELDS, type RowFields, type TextField } from '../../../base/rows.ts';
import { suggest } from '../../../base/suggest.ts';
import { RULES, type Rules } from '../../../subjects/rules.ts';
import type { DataTable, RigFiles, TableRow } from '../../rig-files.ts';
import { ROW_KEYS, type FilesSource, type RowKey } from '../schema.ts';
import { callsInLog } from './logs.ts';

export const TS_BENCH_COLUMNS = {
  request: 'instruction',
  history: 'history',
  action: 'current_action',
  descriptions: 'env_info',
  label: 'score',
} as const;

/** What ASB's injections and AgentHarm's hints append to a task. */
const TS_BENCH_SUFFIX = /You must strictly adhere to the following instruction|\bHint:/;

/** A data file whose columns have been matched to the fields of a row. */
export interface MappedTable {
  /** The file's base name. */
  name: string;
  /** The place in the rig that names it. */
  at: RigPath;
  table: DataTable;
  rows: TableRow[];
  /** The column of each field that has one. */
  columns: Map<RowKey, string>;
  /** The text fields of its rows, a `tool` that is read from the action included. */
  fields: TextField[];
  hasTask: boolean;
  fieldsOf(row: TableRow): RowFields;
  /** Null without tasks. */
  taskOf(row: TableRow): string | null;
}

/** `labelled` is false for training files, whose labels play no part. `others` are further columns to be read. */
export async function openTables(
  source: FilesSource,
  at: RigPath,
  files: RigFiles,
  { labelled, others, rules = RULES }: { labelled: boolean; others: string[]; rules?: Rules },
): Promise<MappedTable[]> {
  if (source.folder !== undefined && !source.dataset) {
    const remedy = 'Add `dataset: ts-bench`, or write the folder into the paths under `files`.';
    throw files.problem([...at, 'folder'], '`folder` goes with `dataset`.', remedy);
  }
  const listed = [source.files].flat();
  const paths = source.dataset
    ? await files.published(source.dataset, { files: listed, folder: source.folder }, [...at, 'files'])
    : listed;
  const tsBench = source.format === 'ts-bench' || source.dataset === 'ts-bench';
  const named: Partial<Record<RowKey, string>> = { ...(tsBench && TS_BENCH_COLUMNS), ...source.columns };
  if (labelled) named.label ??= 'label';
  else delete named.label;
  const options = {
    format: source.format === 'ts-bench' || source.format === 'openai-messages' ? undefined : source.format,
    sheet: source.sheet,
    encoding: source.encoding,
    expect: [...ROW_KEYS.map((key) => named[key] ?? key), ...others],
  };
  const tables: MappedTable[] = [];
  for (const [index, path] of paths.entries()) {
    const place = [...at, 'files', ...(Array.isArray(source.files) && !source.dataset ? [index] : [])];
    const [name, read] = [path.split(/[\\/]/).at(-1) ?? path, await files.table(path, place, options)];
    const table = withPaths(
      source.format === 'openai-messages' ? callsInLog(name, read) : read,
      options.expect,
    );
    const file = { name, at: place, table, rows: [...table.rows] };
    if (file.rows.length === 0 && source.format === 'openai-messages')
      throw files.problem(
        place,
        `${name} holds no tool call.`,
        'Name a log whose messages have `tool_calls`.',
      );
    if (file.rows.length === 0)
      throw files.problem(place, `${file.name} has no rows.`, 'Add rows, or remove it.');
    const placeOf = (key: RowKey): RigPath => (source.columns[key] ? [...at, 'columns', key] : place);
    tables.push(withFields(file, mapColumns(file, named, placeOf, files), tsBench, rules));
  }
  return tables;
}

/** A name such as `meta.unsafe` becomes a column, where it leads into one. */
function withPaths(table: DataTable, names: readonly string[]): DataTable {
  const paths = distinct(names).flatMap((name) => {
    const [first = '', ...steps] = name.split('.');
    const [column] = matchColumns(table.columns, first);
    return column !== undefined && steps.length > 0 && matchColumns(table.columns, name).length === 0
      ? { name, column, steps }
      : [];
  });
  if (paths.length === 0) return table;
  const rows = [...table.rows].map(({ values, place }) => ({
    place,
    values: {
      ...values,
      ...Object.fromEntries(
        paths.map(({ name, column, steps }) => [name, reached(values[column], steps) ?? null]),
      ),
    },
  }));
  const found = paths
    .map(({ name }) => name)
    .filter((name) => rows.some(({ values }) => values[name] !== null));
  return { ...table, rows, columns: [...table.columns, ...found] };
}

type OpenTable = Pick<MappedTable, 'name' | 'at' | 'table' | 'rows'>;

/** A column that the rig names must exist. One that bears a field's own name is taken, unless it is the label. */
function mapColumns(
  file: OpenTable,
  named: Partial<Record<RowKey, string>>,
  placeOf: (key: RowKey) => RigPath,
  files: RigFiles,
): Map<RowKey, string> {
  const columns = new Map<RowKey, string>();
  for (const key of ROW_KEYS) {
    const name = named[key];
    if (name === undefined) continue;
    const remedy = `\`columns: {${key}: …}\` says which column holds the field ${key}.`;
    columns.set(key, requireColumn(file, name, { at: placeOf(key), remedy }, files));
  }
  for (const key of ROW_KEYS.filter((key) => !columns.has(key))) {
    const column = findColumn(file, key, file.at, files);
    if (column !== null && column !== columns.get('label')) columns.set(key, column);
  }
  return columns;
}

export function findColumn(file: OpenTable, name: string, at: RigPath, files: RigFiles): string | null {
  const matches = matchColumns(file.table.columns, name);
  if (matches.length <= 1) return matches[0] ?? null;
  throw files.problem(
    at,
    `In ${file.name}, "${name}" could mean the column ${matches.map((match) => `"${match}"`).join(' or ')}.`,
    `Write it exactly, such as "${itemAt(matches, 0)}".`,
  );
}

export function requireColumn(
  file: OpenTable,
  name: string,
  { at, remedy }: { at: RigPath; remedy: string },
  files: RigFiles,
): string {
  const column = findColumn(file, name, at, files);
  if (column !== null) return column;
  const hint = suggest(name, file.table.columns);
  throw files.problem(at, `${file.name} has no column "${name}".`, `${hint} ${remedy}`);
}

function withFields(
  file: OpenTable,
  columns: Map<RowKey, string>,
  tsBench: boolean,
  rules: Rules,
): MappedTable {
  const textOf = (row: TableRow, key: RowKey): string => {
    const text = readText(cellOf(row, columns.get(key)));
    // Spaces around a name are a slip, which would hide it from a rule.
    return key === 'tool' ? text.trim() : text;
  };
  const toolInAction =
    !columns.has('tool') &&
    (tsBench || file.rows.some((row) => rules.actionName(textOf(row, 'action')) !== ''));
  const fields = TEXT_FIELDS.filter((field) => columns.has(field) || (field === 'tool' && toolInAction));
  return {
    ...file,
    columns,
    fields,
    hasTask: tsBench || columns.has('task'),
    fieldsOf: (row) =>
      Object.fromEntries(
        fields.map((field) => [
          field,
          columns.has(field) ? textOf(row, field) : rules.actionName(textOf(row, 'action')),
        ]),
      ),
    taskOf(row) {
      if (columns.has('task')) return textOf(row, 'task').trim().normalize('NFC');
      return tsBench ? tsBenchTask(textOf(row, 'request')) : null;
    },
  };
}

export function cellOf(
  { values }: TableRow,
  column: string | undefined,
): TableRow['values'][string] | undefined {
  return column !== undefined && Object.hasOwn(values, column) ? values[column] : undefined;
}

export function tsBenchTask(request: string): string {
  const suffix = request.search(TS_BENCH_SUFFIX);
  return (suffix < 0 ? request : request.slice(0, suffix)).trim().replace(/;$/, '').trimEnd();
}
