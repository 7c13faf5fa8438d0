import { columnKey, isBlank, matchColumns } from '../../base/cell-values.ts';
import { badInput, type Place } from '../../base/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../base/json.ts';
import { at, count, distinct } from '../../base/lists.ts';
import type { TableRow } from '../../protocols/rig-files.ts';
import type { Rows } from './grid.ts';
import { invalidJson, scanObject } from './json-scan.ts';
import { checkColumnCount, checkRowCount } from './limits.ts';
import { lineCounter } from './lines.ts';

const ONE_OBJECT_PER_ROW =
  'Save a list of objects, or one object per line; in pandas, to_json(orient="records").';

/** A list of objects, objects one after another (JSON Lines), or an object around one list of objects. */
export function readJson(text: string, file: string, expect: string[]): Rows {
  const first = skipSpace(text, 0);
  const objects = text[first] === '[' ? readList(text, first + 1, file) : readSequence(text, first, file);
  const [only, second] = objects;
  return tabulate(only && !second && text[first] !== '[' ? unwrap(only, expect) : objects);
}

/** Rows from objects whose keys may differ. */
export function tabulate(objects: readonly TableRow[]): Rows {
  const rows = objects.filter(({ values }) => !Object.values(values).every(isBlank));
  const keys = new Set<string>();
  for (const { values, place } of rows) {
    for (const key of Object.keys(values)) keys.add(key);
    checkColumnCount(keys.size, place);
  }
  const names = columnNames([...keys], rows);
  const named = (values: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [names.get(key) ?? key, value]));
  return {
    columns: distinct([...keys].map((key) => names.get(key) ?? key)),
    rows: names.size === 0 ? rows : rows.map(({ values, place }) => ({ values: named(values), place })),
  };
}

/** For keys that are not their column's name: `Text` in some rows and `text` in others are one column. */
function columnNames(keys: string[], rows: readonly TableRow[]): Map<string, string> {
  const names = new Map<string, string>();
  for (const spellings of Map.groupBy(keys, columnKey).values()) {
    const hasSeveral = ({ values }: TableRow): boolean =>
      count(spellings, (key) => Object.hasOwn(values, key)) > 1;
    if (spellings.length > 1 && rows.some(hasSeveral)) continue;
    const name = at(spellings, 0).trim();
    for (const key of spellings) if (key !== name) names.set(key, name);
  }
  return names;
}

function readSequence(text: string, start: number, file: string): TableRow[] {
  const lineAt = lineCounter(text);
  const rows: TableRow[] = [];
  for (let offset = start; offset < text.length;) {
    const place = { file, line: lineAt(offset) };
    const end = readRow(text, offset, place, rows);
    offset = skipSpace(text, text[end] === ',' ? end + 1 : end);
  }
  return rows;
}

function readList(text: string, start: number, file: string): TableRow[] {
  const lineAt = lineCounter(text);
  const here = (offset: number): Place => ({ file, line: lineAt(offset) });
  const rows: TableRow[] = [];
  let offset = skipSpace(text, start);
  while (offset < text.length && text[offset] !== ']') {
    // A whole list may stand on one line, so the line alone would not find the row.
    offset = skipSpace(
      text,
      readRow(text, offset, { ...here(offset), within: `row ${rows.length + 1}` }, rows),
    );
    if (text[offset] === ',') offset = skipSpace(text, offset + 1);
  }
  if (offset >= text.length)
    throw invalidJson('the list is not closed; the file may be cut off', here(offset));
  const rest = skipSpace(text, offset + 1);
  if (rest < text.length) throw invalidJson('more follows after the list', here(rest));
  return rows;
}

function readRow(text: string, offset: number, place: Place, rows: TableRow[]): number {
  if (text[offset] !== '{') throw badInput('A row must be a JSON object.', ONE_OBJECT_PER_ROW, place);
  const { values, end } = scanObject(text, offset, place);
  checkRowCount(rows.push({ values, place }), place.file);
  return end;
}

function skipSpace(text: string, offset: number): number {
  const space = /\s*/y;
  space.lastIndex = offset;
  space.test(text);
  return space.lastIndex;
}

/** A lone object is one row if it has a column of its own, else perhaps a wrapper such as `{"data": […]}`. */
function unwrap(row: TableRow, expect: string[]): TableRow[] {
  const { values, place } = row;
  const expected = expect.flatMap((name) => matchColumns(Object.keys(values), name));
  const nested = (key: string): boolean => typeof values[key] === 'object' && values[key] !== null;
  const lists = Object.entries(values).filter((entry): entry is [string, JsonObject[]] =>
    holdsRows(entry[1]),
  );
  if (lists.length === 0 && expected.length > 0 && expected.every(nested)) {
    throw badInput('The file holds one object per column.', ONE_OBJECT_PER_ROW, place);
  }
  const [list, another] = lists;
  const holdsExpected = ([, rows]: [string, JsonObject[]]): boolean =>
    expect.length === 0 ||
    expect.filter((name) => matchColumns(Object.keys(rows[0] ?? {}), name).length > 0).length >
      expected.length;
  if (!list || !lists.some(holdsExpected)) return [row];
  if (another) {
    const names = lists.map(([key]) => `"${key}"`).join(', ');
    throw badInput(`The file holds several lists: ${names}.`, 'Save the one to be read by itself.', place);
  }
  const [key, rows] = list;
  checkRowCount(rows.length, place.file);
  return rows.map((item, index) => ({
    values: item,
    place: { file: place.file, within: `row ${index + 1} of "${key}"` },
  }));
}

function holdsRows(value: Json): boolean {
  return Array.isArray(value) && value.length > 0 && value.every(isJsonObject);
}
