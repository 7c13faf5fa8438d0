import { basename } from 'node:path';
import { readText } from '../../base/cell-values.ts';
import type { RigPath } from '../../base/findings.ts';
import { z } from 'zod';
import type { Json, JsonObject } from '../../base/json.ts';
import { readTable } from '../datasets/table.ts';
import { readTextFile } from '../files.ts';
import { parseYaml } from '../yaml-source.ts';
import {
  type Assertion,
  type Conversion,
  dataFile,
  leaveOthers,
  NO_DATA,
  NO_SUCH_THING,
  type Test,
  testSchema,
} from './config.ts';

export interface Case {
  at: RigPath;
  vars: JsonObject;
  assertions: (Assertion & { at: RigPath })[];
}

const MOST_COMBINATIONS = 1000;

/** Each test with what `defaultTest` gives it. A list of texts in a variable stands for one test each. */
export async function casesOf(
  tests: (string | Test)[],
  common: string | Test,
  conversion: Conversion,
): Promise<Case[]> {
  const [defaults] = await read(common, ['defaultTest'], conversion);
  const own: Case[] = [];
  for (const [index, test] of tests.entries()) own.push(...(await read(test, ['tests', index], conversion)));
  if (tests.length === 0) own.push({ at: ['tests'], vars: {}, assertions: [] });
  return own.flatMap(({ at: place, vars, assertions }) =>
    combinations({ ...defaults?.vars, ...vars }, place, conversion).map((one) => ({
      at: place,
      vars: one,
      assertions: [...(defaults?.assertions ?? []), ...assertions].map((assertion) => ({
        ...assertion,
        provider: assertion.provider ?? (typeof common === 'string' ? undefined : common.options.provider),
      })),
    })),
  );
}

async function read(test: string | Test, place: RigPath, conversion: Conversion): Promise<Case[]> {
  if (typeof test !== 'string') return [caseOf(test, place, conversion)];
  const file = dataFile(test, conversion);
  if (!file) {
    conversion.leave(place, NO_DATA);
    return [];
  }
  const tests = /\.(json|ya?ml)$/i.test(file)
    ? [parseYaml(readTextFile(file), file).validate(z.union([z.array(testSchema), testSchema]))].flat()
    : [...(await readTable(file)).rows].map(({ values }) =>
        testSchema.parse(file.endsWith('.jsonl') ? values : testOfRow(values)),
      );
  return tests.map((one, index) => caseOf(one, [basename(file), index], conversion));
}

function caseOf(test: Test, place: RigPath, conversion: Conversion): Case {
  leaveOthers(test, ['vars', 'assert', 'options', 'description'], place, conversion);
  leaveOthers(test.options, ['provider'], [...place, 'options'], conversion);
  if (typeof test.vars === 'string') conversion.leave([...place, 'vars'], NO_SUCH_THING);
  const vars = Object.entries(typeof test.vars === 'string' ? {} : test.vars).flatMap(
    ([name, value]): [string, Json][] => {
      if (typeof value !== 'string' || !value.startsWith('file://')) return [[name, value as Json]];
      const file = dataFile(value, conversion);
      if (!file) conversion.leave([...place, 'vars', name], NO_DATA);
      return file ? [[name, readTextFile(file).trim()]] : [];
    },
  );
  return {
    at: place,
    vars: Object.fromEntries(vars),
    assertions: test.assert.map((one, index) => ({
      ...one,
      provider: one.provider ?? test.options.provider,
      at: [...place, 'assert', index],
    })),
  };
}

const TYPED =
  /^((?:not-)?(?:equals|i?contains(?:-[a-z]+)?|is-[a-z-]+|regex|starts-with|similar|llm-rubric|grade|javascript|python|fn|eval|levenshtein|latency|cost|rouge-n|bleu|factuality|webhook|perplexity|model-graded-[a-z]+|answer-relevance|context-[a-z]+|classifier|file))(?:\([\d.]+\))?(?::([^]*))?$/;

/** In a table, `__expected` holds "type: value", or the answer itself. */
function testOfRow(values: JsonObject): object {
  const cells = Object.entries(values).map(([name, value]) => [name, readText(value)] as const);
  const assert = cells
    .filter(([name, text]) => name.startsWith('__expected') && text.trim() !== '')
    .map(([, text]) => {
      const [, type = 'equals', value = text] = TYPED.exec(text.trim()) ?? [];
      if (type === text.trim()) return { type };
      return {
        type,
        value: /-(any|all)$/.test(type) ? value.split(',').map((part) => part.trim()) : value.trim(),
      };
    });
  const others = cells.filter(([name, text]) => /^__(?!expected|description)/.test(name) && text !== '');
  return {
    ...Object.fromEntries(others),
    vars: Object.fromEntries(cells.filter(([name]) => !name.startsWith('__'))),
    assert,
  };
}

function combinations(vars: JsonObject, place: RigPath, { leave }: Conversion): JsonObject[] {
  const choices = Object.entries(vars).map(
    ([name, value]) =>
      [name, Array.isArray(value) && typeof value[0] === 'string' ? value : [value]] as const,
  );
  if (choices.reduce((all, [, values]) => all * values.length, 1) > MOST_COMBINATIONS) {
    leave(place, [
      'Its lists give more than 1,000 combinations.',
      'Seine Listen ergeben mehr als 1.000 Kombinationen.',
    ]);
    return [];
  }
  return choices.reduce<JsonObject[]>(
    (all, [name, values]) => all.flatMap((before) => values.map((value) => ({ ...before, [name]: value }))),
    [{}],
  );
}
