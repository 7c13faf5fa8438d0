import { isJsonObject, type Json, type JsonObject, member } from '../../base/json.ts';
import { readTextFile } from '../files.ts';
import { CannotCarry } from './config.ts';
import { filesOf, isReference, readData } from './references.ts';

const MOST_COMBINATIONS = 1000;
const ROUNDS = 5;

/** A list of texts, or a pattern of files, stands for one test each. */
export function combinationsOf(vars: JsonObject, expands: boolean, folder: string): JsonObject[] {
  const choices = Object.entries(vars).map(([name, value]) => {
    const listed = expands && Array.isArray(value) && typeof value[0] === 'string' ? value : [value];
    return [name, listed.flatMap((one) => loaded(one, folder))] as const;
  });
  if (choices.reduce((all, [, values]) => all * values.length, 1) > MOST_COMBINATIONS)
    throw new CannotCarry(
      'Its lists give more than 1,000 combinations.',
      'Seine Listen ergeben mehr als 1.000 Kombinationen.',
    );
  return choices
    .reduce<JsonObject[]>(
      (all, [name, values]) => all.flatMap((before) => values.map((value) => ({ ...before, [name]: value }))),
      [{}],
    )
    .map(withinEachOther);
}

function loaded(value: Json, folder: string): Json[] {
  if (typeof value !== 'string') return [value];
  if (!isReference(value) && !value.startsWith('package:')) return [value.replace(/\n$/, '')];
  return filesOf(value, folder).map((file) =>
    /\.ya?ml$/.test(file) ? JSON.stringify(readData(file)) : readTextFile(file).trim(),
  );
}

/** As JavaScript writes it into a text. */
function textOf(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(textOf).join();
  return isJsonObject(value) ? '[object Object]' : String(value);
}

/** What assertions see: in each round, each variable has the first one that it names filled in. */
function withinEachOther(given: JsonObject): JsonObject {
  const vars = { ...given };
  for (let round = 0; round < ROUNDS; round++)
    for (const [name, value] of Object.entries(vars))
      if (typeof value === 'string')
        vars[name] = value.replace(/\{\{\s*(\w+)\s*\}\}/, (written, other: string) =>
          member(vars, other) === undefined ? written : textOf(vars[other]),
        );
  return vars;
}
