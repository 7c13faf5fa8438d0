/** A stored rig sorts every mapping, so the order of a tool's arguments is stored beside them. */
import { canonicalJson, isJsonObject, type Json, type JsonObject, member } from '../../../base/json.ts';
import { distinct } from '../../../base/lists.ts';

const ORDER = 'x-rigbook-order';
/** As schemas are usually written, and as models saw them in training. */
const LEADING_KEYWORDS = ['type', 'description', 'properties', 'required'];
/** Their values are data, not schemas. */
const LITERALS = ['default', 'const', 'enum', 'examples'];

function mapValues(
  object: JsonObject,
  keys: readonly string[],
  map: (value: Json, key: string) => Json,
): JsonObject {
  const present = distinct(keys).filter((key) => Object.hasOwn(object, key));
  return Object.fromEntries(present.map((key) => [key, map(object[key] ?? null, key)]));
}

/** A schema that notes the order of its `properties`, at any depth. */
export function notingOrder(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(notingOrder);
  if (!isJsonObject(schema)) return schema;
  const noted = mapValues(schema, Object.keys(schema), (value, key) => {
    if (key === 'properties' && isJsonObject(value)) return mapValues(value, Object.keys(value), notingOrder);
    return LITERALS.includes(key) ? value : notingOrder(value);
  });
  const names = isJsonObject(noted.properties) ? Object.keys(noted.properties) : [];
  return names.length > 1 ? { ...noted, [ORDER]: names } : noted;
}

/** The schema to send: in the noted order, and without the notes. */
export function inNotedOrder(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(inNotedOrder);
  if (!isJsonObject(schema)) return schema;
  const keywords = [...LEADING_KEYWORDS, ...Object.keys(schema).sort()].filter((key) => key !== ORDER);
  const order = (member(schema, ORDER) ?? []) as string[];
  return mapValues(schema, keywords, (value, key) => {
    if (key === 'properties' && isJsonObject(value))
      return mapValues(value, [...order, ...Object.keys(value)], inNotedOrder);
    return LITERALS.includes(key) ? (JSON.parse(canonicalJson(value)) as Json) : inNotedOrder(value);
  });
}

/** A call's arguments in the order of `names`; any others follow by the alphabet. */
export function inOrderOf(names: readonly string[], given: Json): Json {
  const sorted = JSON.parse(canonicalJson(given)) as Json;
  return isJsonObject(sorted)
    ? mapValues(sorted, [...names, ...Object.keys(sorted)], (value) => value)
    : sorted;
}
