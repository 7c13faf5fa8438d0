import { columnKey, isBlank, matchColumns } from '../../base/cell-values.ts';
import { badInput, type Place } from '../../base/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../base/json.ts';
import { at, count, distinct } from '../../base/lists.ts';
import type { TableRow } from '../../protocols/rig-files.ts';
import type { Rows } from './grid.ts';
import { JsonCursor } from './json-cursor.ts';
import { invalidJson, type ScannedObject } from './json-scan.ts';
import { checkColumnCount, checkRowCount } from './limits.ts';

const ONE_OBJECT_PER_ROW =
  'Save a list of objects, or one object per line; in pandas, to_json(orient="records").';

/** A list of objects, objects one after another (JSON Lines), or an object around one list of objects. */
export function readJson(pieces: Iterable<string>, file: string, expect: string[]): Rows {
  const cursor = new JsonCursor(pieces, file);
  return tabulate(cursor.take('[') ? readList(cursor) : readSequence(cursor, expect));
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

function readSequence(cursor: JsonCursor, expect: string[]): TableRow[] {
  const rows: TableRow[] = [];
  if (cursor.peek() === undefined) return rows;
  const { innerFault } = readRow(cursor, cursor.place(), rows, true);
  const wrapped = cursor.peek() === undefined ? unwrap(at(rows, 0), expect) : null;
  if (wrapped && innerFault) throw innerFault;
  if (wrapped) return wrapped;
  while (cursor.peek() !== undefined) readRow(cursor, cursor.place(), rows);
  return rows;
}

function readList(cursor: JsonCursor): TableRow[] {
  const rows: TableRow[] = [];
  while (!cursor.take(']')) {
    if (cursor.peek() === undefined)
      throw invalidJson('the list is not closed; the file may be cut off', cursor.place());
    // A whole list may stand on one line, so the line alone would not find the row.
    readRow(cursor, { ...cursor.place(), within: `row ${rows.length + 1}` }, rows);
  }
  if (cursor.peek() !== undefined) throw invalidJson('more follows after the list', cursor.place());
  return rows;
}

function readRow(cursor: JsonCursor, place: Place, rows: TableRow[], mayWrap = false): ScannedObject {
  if (cursor.peek() !== '{') throw badInput('A row must be a JSON object.', ONE_OBJECT_PER_ROW, place);
  const scanned = cursor.object(place, mayWrap);
  checkRowCount(rows.push({ values: scanned.values, place }), place.file);
  cursor.take(',');
  return scanned;
}

/** The rows in a wrapper such as `{"data": […]}`. Null for a lone object that is a row itself. */
function unwrap({ values, place }: TableRow, expect: string[]): TableRow[] | null {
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
  if (!list || !lists.some(holdsExpected)) return null;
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
