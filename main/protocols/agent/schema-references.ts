/** The `$ref`s in the schema of an MCP server's tool. */
import { isJsonObject, type Json, type JsonObject, member } from '../../base/json.ts';

/** References can double a schema at each level. */
const MOST_WRITTEN_OUT = 200;
const DEFINITION_KEYS = ['$defs', 'definitions'];

/** The keys from the root to what a local reference names. */
function pathOf(reference: Json | undefined): string[] | null {
  if (typeof reference !== 'string' || !/^#(?:\/|$)/.test(reference)) return null;
  try {
    const keys = decodeURIComponent(reference).split('/').slice(1);
    return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  } catch {
    return null;
  }
}

function valueAt(root: Json, path: readonly string[]): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, key) => (Array.isArray(value) ? value[Number(key)] : member(value ?? null, key)),
    root,
  );
}

function* referencesIn(schema: Json | undefined): Generator<string[]> {
  if (typeof schema !== 'object' || schema === null) return;
  const own = pathOf(member(schema, '$ref'));
  if (own) yield own;
  for (const part of Object.values(schema)) yield* referencesIn(part);
}

export function hasReferences(schema: Json): boolean {
  return !referencesIn(schema).next().done;
}

function withoutDefinitions(root: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(root).filter(([key]) => !DEFINITION_KEYS.includes(key)));
}

/** The definitions that the schema uses, directly or not. Some servers repeat all of theirs with each tool. */
export function usedDefinitions(root: JsonObject): JsonObject | null {
  const used = new Map<string, Map<string, Json>>();
  const paths = [...referencesIn(withoutDefinitions(root))];
  for (const [key = '', name = ''] of paths) {
    const definition = DEFINITION_KEYS.includes(key) ? valueAt(root, [key, name]) : undefined;
    if (definition === undefined || used.get(key)?.has(name)) continue;
    used.set(key, (used.get(key) ?? new Map<string, Json>()).set(name, definition));
    paths.push(...referencesIn(definition));
  }
  if (used.size === 0) return null;
  return Object.fromEntries([...used].map(([key, named]) => [key, Object.fromEntries(named)]));
}

/** With each reference replaced by what it names, as Ollama drops a `$ref`. One that leads into itself stays. */
export function writtenOut(root: JsonObject): JsonObject {
  let left = MOST_WRITTEN_OUT;
  const expand = (schema: Json, within: readonly Json[]): Json => {
    if (Array.isArray(schema)) return schema.map((part) => expand(part, within));
    if (!isJsonObject(schema)) return schema;
    const { $ref, ...beside } = schema;
    const path = pathOf($ref);
    const named = path && valueAt(root, path);
    if (isJsonObject(named) && !within.includes(named) && left-- > 0)
      return expand({ ...named, ...beside }, [...within, named]);
    return Object.fromEntries(Object.entries(schema).map(([key, part]) => [key, expand(part, within)]));
  };
  return expand(withoutDefinitions(root), [root]) as JsonObject;
}
