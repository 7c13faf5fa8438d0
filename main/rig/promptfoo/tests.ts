import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { readText } from '../../base/cell-values.ts';
import type { RigPath } from '../../base/findings.ts';
import { isJsonObject, type Json, type JsonObject, member } from '../../base/json.ts';
import type { Wording } from '../../document/locale.ts';
import { readTable } from '../datasets/table.ts';
import {
  type Assertion,
  assertionSchema,
  CannotCarry,
  carried,
  type Case,
  type Config,
  type Conversion,
  leaveOthers,
  type Test,
  testSchema,
} from './config.ts';
import {
  contentOf,
  dereferenced,
  filesOf,
  isReference,
  isStructured,
  readData,
  validated,
} from './references.ts';
import { testOfRow } from './table.ts';
import { combinationsOf } from './variables.ts';

/** A test, or what several have in common. */
interface Part {
  at: RigPath;
  test: Test;
  /** Where its files of variables are looked for. */
  folder: string;
  assertions: Assertion[];
}

const OWN_ANSWER: Wording = [
  'Its answer does not come from the models that are compared.',
  'Seine Antwort stammt nicht von den verglichenen Modellen.',
];
/** With one of these, the rest of a test would ask or grade something else. */
const DECISIVE: Readonly<Record<string, Wording>> = {
  provider: OWN_ANSWER,
  providerOutput: OWN_ANSWER,
  assertScoringFunction: [
    'A scoring function decides whether it passes.',
    'Eine Bewertungsfunktion entscheidet, ob er besteht.',
  ],
  transformVars: [
    'A program changes its variables, and no program is run.',
    'Ein Programm ändert seine Variablen; ausgeführt wird keines.',
  ],
};
const OPTIONS = Object.keys(testSchema.shape.options.in.unwrap().unwrap().shape);

const scenarioSchema = z.looseObject({ config: z.custom<Json>(), tests: z.custom<Json>().optional() });

/** Each test with what `defaultTest` and its scenario give it. */
export async function casesOf(config: Config, conversion: Conversion): Promise<Case[]> {
  const defaults = config.defaultTest ? await read(config.defaultTest, ['defaultTest'], conversion) : [];
  const bare = config.tests.length + config.scenarios.length === 0;
  const tests = (await read(bare ? {} : config.tests, ['tests'], conversion)).map((part) => [part]);
  for (const [index, given] of config.scenarios.entries()) {
    const listed = carried(['scenarios', index], 'test', conversion, () =>
      [isReference(given) ? contentOf(given, conversion.folder) : given].flat(),
    );
    for (const one of listed) {
      const place = ['scenarios', index];
      const scenario = validated(scenarioSchema, one, place, conversion);
      const own = await read(scenario.tests ?? {}, [...place, 'tests'], conversion);
      for (const setting of await read(scenario.config, [...place, 'config'], conversion))
        tests.push(...own.map((part) => [setting, part]));
    }
  }
  for (const { test } of [...defaults, ...tests.flat()])
    if (test.options.storeOutputAs) conversion.templates.unknown.add(test.options.storeOutputAs);
  return tests.flatMap((parts) => {
    const place = parts.at(-1)?.at ?? [];
    return carried(place, 'test', conversion, () => merged([...defaults, ...parts], place, conversion));
  });
}

/** A later part wins, and assertions add up. */
function merged(parts: readonly Part[], at: RigPath, { folder }: Conversion): Case[] {
  const all = <T extends object>(of: (part: Part) => T | undefined): T =>
    Object.assign({}, ...parts.map(of)) as T;
  const [test, options] = [all((part) => part.test), all((part) => part.test.options)];
  for (const [key, why] of Object.entries(DECISIVE))
    if (key === 'transformVars' ? options[key] : test[key]) throw new CannotCarry(...why);
  const common = {
    at,
    assertions: parts.flatMap(({ assertions }) => assertions),
    threshold: test.threshold,
    options,
    about: { description: test.description ?? null, metadata: all((part) => part.test.metadata) },
  };
  return combinationsOf(all(varsOf), !options.disableVarExpansion, folder).map((vars) => ({
    ...common,
    vars,
  }));
}

function varsOf({ test: { vars = {} }, folder }: Part): JsonObject {
  if (!Array.isArray(vars)) return vars;
  const maps = vars.flatMap((reference) => filesOf(reference, folder)).map(readData);
  return Object.assign({}, ...maps.filter(isJsonObject)) as JsonObject;
}

async function read(given: Json, place: RigPath, conversion: Conversion): Promise<Part[]> {
  const parts: Part[][] = [];
  for (const [index, entry] of [given].flat().entries()) {
    const at = Array.isArray(given) ? [...place, index] : place;
    const reference = typeof entry === 'string' ? entry : member(entry, 'path');
    if (reference === undefined) {
      parts.push([partOf(entry, at, conversion.folder, conversion)]);
      continue;
    }
    const [path = '', sheet] = readText(reference).split(/(?<=\.xlsx)#/);
    for (const file of carried(at, 'test', conversion, () => filesOf(path, conversion.folder))) {
      const tests = await testsIn(file, sheet, conversion);
      parts.push(tests.map((one, row) => partOf(one, [basename(file), row], dirname(file), conversion)));
    }
  }
  return parts.flat();
}

async function testsIn(file: string, sheet: string | undefined, { folder }: Conversion): Promise<Json[]> {
  if (isStructured(file)) return [dereferenced(readData(file), folder) ?? []].flat();
  const { rows } = await readTable(file, { sheet });
  return [...rows].map(({ values }) => (/\.jsonl$/i.test(file) ? values : testOfRow(values)));
}

function partOf(given: Json, at: RigPath, folder: string, conversion: Conversion): Part {
  const test = validated(testSchema, given, at, conversion);
  const known = [...Object.keys(testSchema.shape), ...Object.keys(DECISIVE), 'prompts', 'providers'];
  leaveOthers(test, known, at, conversion);
  leaveOthers(
    test.options,
    [...OPTIONS.filter((key) => key !== 'storeOutputAs'), 'transformVars'],
    [...at, 'options'],
    conversion,
  );
  for (const key of ['prompts', 'providers'].filter((one) => one in test))
    conversion.leave([...at, key], 'changed', [
      'A rig gives each row to every model, with every prompt.',
      'Ein Prüfstand gibt jede Zeile jedem Modell, mit jedem Prompt.',
    ]);
  if (test.metadata)
    conversion.leave([...at, 'metadata'], 'setting', ['Only scripts see it.', 'Nur Skripte sehen es.']);
  return { at, test, folder, assertions: assertionsOf(test.assert, at, conversion) };
}

function assertionsOf(given: readonly Json[], within: RigPath, conversion: Conversion): Assertion[] {
  return given.flatMap((entry, index) => {
    const at = [...within, 'assert', index];
    const listed = carried(at, 'assertion', conversion, () =>
      [isReference(entry) ? contentOf(entry, conversion.folder) : entry].flat(),
    );
    // One that cannot be read stays as one of no type, so that its test is known to have lost it.
    return (listed.length > 0 ? listed : [{}]).map((one) => {
      const { assert = [], ...assertion } = validated(assertionSchema, one, at, conversion);
      leaveOthers(assertion, Object.keys(assertionSchema.shape), at, conversion);
      return { ...assertion, at, members: assertionsOf(assert, at, conversion) };
    });
  });
}
