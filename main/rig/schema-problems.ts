import { z } from 'zod';
import type { RigPath } from '../base/findings.ts';
import { isJsonObject, type Json, type JsonObject } from '../base/json.ts';
import { distinct } from '../base/lists.ts';
import { nearest, suggest } from '../base/suggest.ts';

type Issue = z.core.$ZodIssue;

export interface SchemaProblem {
  at: RigPath;
  message: string;
  remedy: string;
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a map of keys',
  record: 'a map of keys',
  null: 'null',
};

export function jsonSchemaOf(schema: z.ZodType): JsonObject {
  return z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }) as JsonObject;
}

/** Zod's issues in a rig author's words. */
export function schemaProblems(schema: z.ZodType, issues: readonly Issue[]): SchemaProblem[] {
  const described = jsonSchemaOf(schema);
  const flat = issues.flatMap((issue) => throughUnions(issue, []));
  // A misspelt key is also a missing one; saying it once is enough.
  const meant = new Set(
    flat.flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) =>
            pathText([...pathOf(issue), nearest(key, keysAt(described, pathOf(issue))) ?? '']),
          )
        : [],
    ),
  );
  return flat
    .filter((issue) => !(isMissing(issue) && meant.has(pathText(pathOf(issue)))))
    .flatMap((issue) => explain(issue, described));
}

function pathText(path: RigPath): string {
  return path
    .map((step, i) => (typeof step === 'number' ? `[${step}]` : i === 0 ? step : `.${step}`))
    .join('');
}

function pathOf(issue: Issue): RigPath {
  return issue.path.map((step) => (typeof step === 'number' ? step : String(step)));
}

function isMissing(issue: Issue): boolean {
  return issue.input === undefined && ['invalid_type', 'invalid_value', 'invalid_union'].includes(issue.code);
}

/** Of a union's alternatives, reports the one that the author most nearly wrote. */
function throughUnions(issue: Issue, parent: PropertyKey[]): Issue[] {
  const path = [...parent, ...issue.path];
  if (issue.code !== 'invalid_union') return [{ ...issue, path }];
  const [closest] = issue.errors
    .filter((branch) => !branch.every((inner) => inner.path.length === 0 && isOfAnotherType(inner)))
    .sort((a, b) => a.length - b.length);
  return closest ? closest.flatMap((inner) => throughUnions(inner, path)) : [{ ...issue, path }];
}

function isOfAnotherType(issue: Issue): boolean {
  return issue.code === 'invalid_type' || issue.code === 'invalid_value' || issue.code === 'invalid_union';
}

function explain(issue: Issue, described: JsonObject): SchemaProblem[] {
  const at = pathOf(issue);
  const name = at.length > 0 ? `"${pathText(at)}"` : 'The file';
  const hint = schemasAt(described, at).find(
    ({ description }) => typeof description === 'string',
  )?.description;
  const orHint = (remedy: string): string => (typeof hint === 'string' ? `${remedy} ${hint}` : remedy);
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      at: [...at, key],
      message: `Unknown key "${key}"${at.length > 0 ? ` in ${name}` : ''}.`,
      remedy: suggest(key, keysAt(described, at)),
    }));
  }
  if (isMissing(issue)) return [{ at, message: `${name} is missing.`, remedy: orHint('Add it.') }];
  const expected = expectations(issue);
  if (expected.types.length + expected.values.length === 0) {
    const message = `${name}: ${issue.message.replace(/\.$/, '')}.`;
    return [{ at, message, remedy: orHint('Correct it.') }];
  }
  const given = issue.input;
  const wanted = distinct([...expected.types.map((type) => TYPE_WORDS[type] ?? type), ...expected.values]);
  const message = `${name} must be ${wanted.join(' or ')}, but is ${describeValue(given)}.`;
  if (at.length === 0) return [{ at, message, remedy: 'Check that it is the file you meant.' }];
  if (typeof given === 'string' && expected.values.length > 0) {
    const remedy = expected.values.includes(given)
      ? 'Write it without quotes.'
      : suggestValue(given, expected.values);
    return [{ at, message: `${name} cannot be "${given}".`, remedy }];
  }
  if (expected.types.includes('string') && (typeof given === 'number' || typeof given === 'boolean')) {
    return [{ at, message, remedy: 'Put it in quotes, so that it stays as written.' }];
  }
  if (typeof given === 'string' && expected.types.includes('number') && /^-?\d+,\d+$/.test(given)) {
    return [{ at, message, remedy: `Write it with a point: ${given.replace(',', '.')}.` }];
  }
  return [{ at, message, remedy: bracketRemedy(given, expected.types) ?? orHint('Correct it.') }];
}

/** "int" is short for "integer", although it has more letters in common with "any". */
function suggestValue(given: string, values: readonly string[]): string {
  const [longer, other] = values.filter((value) => value.startsWith(given.toLowerCase()));
  return longer && !other ? `Did you mean "${longer}"?` : suggest(given, values);
}

function bracketRemedy(given: unknown, types: readonly string[]): string | null {
  if (given === null && types.includes('array')) return 'Fill it in, or write [] for an empty list.';
  if (given === null && types.includes('object')) return 'Fill it in, or write {} for an empty map.';
  const isSingle = typeof given === 'string' || typeof given === 'number';
  return isSingle && types.includes('array') ? 'Put it in square brackets, even if it is only one.' : null;
}

function expectations(issue: Issue): { types: string[]; values: string[] } {
  if (issue.code === 'invalid_type') return { types: [issue.expected], values: [] };
  if (issue.code === 'invalid_value') return { types: [], values: issue.values.map(String) };
  const inner = issue.code === 'invalid_union' ? issue.errors.flat().map(expectations) : [];
  return { types: inner.flatMap(({ types }) => types), values: inner.flatMap(({ values }) => values) };
}

function describeValue(value: unknown): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object') return 'a map of keys';
  if (typeof value === 'string') return `the text ${JSON.stringify(value.slice(0, 40))}`;
  return `${typeof value === 'number' ? 'the number ' : ''}${JSON.stringify(value)}`;
}

function keysAt(described: JsonObject, path: RigPath): string[] {
  return distinct(
    schemasAt(described, path).flatMap(({ properties }) =>
      isJsonObject(properties) ? Object.keys(properties) : [],
    ),
  );
}

/** Every alternative that the JSON Schema allows at `path`. */
function schemasAt(described: JsonObject, path: RigPath): JsonObject[] {
  const alternatives = (node: Json | undefined): JsonObject[] => {
    if (!isJsonObject(node)) return [];
    const inner = [node.anyOf, node.oneOf, node.allOf].flatMap((list) => (Array.isArray(list) ? list : []));
    return [node, ...inner.flatMap(alternatives)];
  };
  const child = (node: JsonObject, step: string | number): Json | undefined => {
    if (typeof step === 'number') return node.items;
    const { properties } = node;
    return isJsonObject(properties) && Object.hasOwn(properties, step)
      ? properties[step]
      : node.additionalProperties;
  };
  return path.reduce<JsonObject[]>(
    (nodes, step) => nodes.flatMap((node) => alternatives(child(node, step))),
    alternatives(described),
  );
}
