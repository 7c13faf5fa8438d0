/** The rows of a rig, from its files and its `items`. */
import { matchColumns, readText } from '../../base/cell-values.ts';
import { describePlace, type Place, type Problem, RigbookError } from '../../base/errors.ts';
import type { RigPath } from '../../base/findings.ts';
import { type Json, type JsonObject, member, reached } from '../../base/json.ts';
import { at, distinct, keptIn } from '../../base/lists.ts';
import { suggest } from '../../base/suggest.ts';
import { type DataTable, madeUpId, type RigFiles } from '../rig-files.ts';
import { drawTasks } from './sample.ts';
import { notationsOf } from './reading/keys.ts';
import type { Notation } from './reading/numerals.ts';
import type { QuestionsSource, RowsSource } from './schema.ts';
import { ITEMS_SOURCE } from './shapes.ts';
import { countTotals } from './totals.ts';

export interface Row {
  id: string;
  /** Null without tasks. */
  task: string | null;
  values: JsonObject;
  /** Undefined for a name that is no column of the row's file. A dotted name leads into a list or an object. */
  valueOf: (name: string) => Json | undefined;
  /** As its author sees it: a workbook's number or date in its format. */
  textOf: (name: string) => string;
  decimalComma: boolean;
  delimiter?: string;
  /** The notations that some number of that column fits alone. */
  notationsIn: (name: string) => Notation[];
  place: Place;
  isSheet?: boolean;
}

export interface RowSource {
  name: string;
  at: RigPath;
  rows: Row[];
  /** Those of its first file. */
  columns: string[];
  /** Of the totals rows, which are left out. */
  totals: Place[];
}

/** The columns that the rig names, which help to find a header below a title, and those of them that it asks. */
export interface Named {
  all: string[];
  asked: string[];
}

const MOST_PROBLEMS = 10;

export async function readSources(
  { data, items }: QuestionsSource,
  named: Named,
  files: RigFiles,
): Promise<RowSource[]> {
  if (data.length + items.length === 0)
    throw files.problem(
      ['data'],
      'The rig has no rows.',
      'Name a file under `data`, or type rows under `items`.',
    );
  const names = [...data.map(({ source }) => source), ...(items.length > 0 ? [ITEMS_SOURCE] : [])];
  const twice = names.findIndex((name, index) => names.lastIndexOf(name) !== index);
  if (twice >= 0)
    throw files.problem(
      ['data', twice],
      `Two sources are called "${names[twice]}".`,
      'Give each its own name.',
    );
  const sources: RowSource[] = [];
  for (const [index, source] of data.entries())
    sources.push(await readSource(source, ['data', index], named, files));
  if (items.length === 0) return sources;
  const rows = items.map((values, index) => ({ values, place: files.place(['items', index]) }));
  const table = { columns: distinct(items.flatMap((item) => Object.keys(item))), rows, decimalComma: false };
  return [
    ...sources,
    {
      name: ITEMS_SOURCE,
      at: ['items'],
      columns: table.columns,
      totals: [],
      rows: rowsOf([{ name: ITEMS_SOURCE, table }], {}, ['items'], files),
    },
  ];
}

async function readSource(
  source: RowsSource & { draw?: typeof drawTasks },
  place: RigPath,
  { all, asked }: Named,
  files: RigFiles,
): Promise<RowSource> {
  const { format, sheet, encoding, columns, sample, draw = drawTasks } = source;
  const aliased = (name: string): string => (Object.hasOwn(columns, name) && columns[name]) || name;
  const options = { format, sheet, encoding, expect: [...all, 'id', 'task'].map(aliased) };
  const totals: Place[] = [];
  const tables = [];
  for (const [index, path] of [source.files].flat().entries()) {
    const named = [...place, 'files', index];
    const table = await files.table(path, named, options);
    const [name, rows] = [path.split(/[\\/]/).at(-1) ?? path, [...table.rows]];
    if (rows.length === 0) throw files.problem(named, `${name} has no rows.`, 'Add rows, or remove it.');
    const prompted = asked.flatMap((one) => matchColumns(table.columns, aliased(one)));
    const kept = rows.length - (table.isSheet ? countTotals(rows, prompted, table.decimalComma) : 0);
    totals.push(...rows.splice(kept).map((row) => row.place));
    tables.push({ name, table: { ...table, rows } });
  }
  const rows = rowsOf(tables, columns, place, files);
  return {
    name: source.source,
    at: place,
    columns: at(tables, 0).table.columns,
    totals,
    rows: sample ? draw(rows, sample) : rows,
  };
}

function rowsOf(
  tables: { name: string; table: DataTable }[],
  aliases: Record<string, string>,
  place: RigPath,
  files: RigFiles,
): Row[] {
  const problems: Problem[] = [];
  const places = new Map<string, Place>();
  const rows = tables.flatMap(({ name, table }) => {
    const columnOf = columnFinder(name, table, aliases, place, files);
    const notations = new Map<string, Notation[]>();
    const notationsIn = (wanted: string): Notation[] =>
      keptIn(notations, wanted, () => columnNotations(table, columnOf(wanted) ?? wanted));
    return [...table.rows].map(({ values, shown = {}, place: where }, index): Row => {
      const valueOf = (wanted: string): Json | undefined => {
        const column = columnOf(wanted);
        if (column !== null) return member(values, column) ?? null;
        const [first = '', ...steps] = wanted.split('.');
        return steps.length > 0 ? reached(valueOf(first), steps) : undefined;
      };
      const textOf = (wanted: string): string =>
        readText(member(shown, columnOf(wanted) ?? '') ?? valueOf(wanted));
      const complain = (message: string, remedy: string): void => {
        if (problems.push({ message, remedy, place: where }) === MOST_PROBLEMS)
          throw new RigbookError('bad-input', problems);
      };
      const id = columnOf('id') === null ? madeUpId(name, index) : readText(valueOf('id')).trim();
      const task = columnOf('task') === null ? null : readText(valueOf('task')).trim().normalize('NFC');
      const earlier = places.get(id);
      if (id === '') complain('This row has no id.', 'Give it one, or remove the id column.');
      else if (earlier)
        complain(
          `The id "${id}" is also that of ${describePlace(earlier)}.`,
          'Give each row of a source its own id, or rename the column so that ids are made up.',
        );
      else places.set(id, where);
      if (task === '')
        complain('This row has no task.', 'Name its task, also where it is that of the row above.');
      return {
        id,
        task,
        values,
        valueOf,
        textOf,
        decimalComma: table.decimalComma,
        delimiter: table.delimiter,
        notationsIn,
        place: where,
        isSheet: table.isSheet,
      };
    });
  });
  if (problems.length > 0) throw new RigbookError('bad-input', problems);
  return rows;
}

function columnNotations({ rows }: DataTable, column: string): Notation[] {
  const fitting = [...rows]
    .map(({ values }) => member(values, column))
    .filter((cell) => typeof cell === 'string')
    .map(notationsOf);
  return distinct(fitting.flatMap(([only, another]) => (only && !another ? only.notation : [])));
}

/** Names match whatever their case, spaces and hyphens. */
function columnFinder(
  file: string,
  table: DataTable,
  aliases: Record<string, string>,
  place: RigPath,
  files: RigFiles,
): (name: string) => string | null {
  const known = new Map<string, string | null>();
  const find = (name: string): string | null => {
    const alias = Object.hasOwn(aliases, name) ? aliases[name] : undefined;
    const [match = null, another] = matchColumns(table.columns, alias ?? name);
    if (another !== undefined)
      throw files.problem(
        place,
        `In ${file}, "${alias ?? name}" could mean the column "${match}" or "${another}".`,
        `Write it exactly, such as "${match}".`,
      );
    if (alias !== undefined && match === null)
      throw files.problem(
        [...place, 'columns', name],
        `${file} has no column "${alias}".`,
        suggest(alias, table.columns),
      );
    return match;
  };
  return (name) => keptIn(known, name, () => find(name));
}
