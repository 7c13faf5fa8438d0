import { z } from 'zod';
import { isJsonObject, type Json, type JsonObject, member } from '../../../base/json.ts';
import { nameSchema } from '../../../base/name.ts';
import { ARGUMENT_TYPES, type ArgumentSource, type ToolSource } from '../../chat/tools/schema.ts';
import { parseShape, Unconvertible } from './rows.ts';

export const mappingSchema = z.custom<JsonObject>(isJsonObject);

const functionSchema = z.object({
  name: nameSchema,
  description: z.string().default(''),
  parameters: z
    .object({ properties: mappingSchema.default({}), required: z.array(z.string()).nullish() })
    .prefault({}),
});

/** The suites name types as Python, Java and JavaScript do. */
const JSON_TYPES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    object: ['dict', 'hashmap', 'hashtable'],
    array: ['tuple', 'list', 'arraylist', 'queue', 'stack'],
    number: ['float', 'double'],
    integer: ['int', 'long', 'short', 'byte', 'bigint'],
    string: ['str', 'char'],
    boolean: ['bool'],
    any: [''],
  }).flatMap(([type, names]) => [type, ...names].map((name) => [name, type] as const)),
);

/** A function as BFCL and When2Call describe it. */
export function toolOf(described: unknown): ToolSource {
  const { name, description, parameters } = parseShape(functionSchema, described);
  const list = Object.entries(parameters.properties).map(([argument, property]) =>
    argumentOf(argument, property, parameters.required?.includes(argument) ?? false),
  );
  return { name, description, arguments: list };
}

export function offeredTool(tools: readonly ToolSource[], name: string): ToolSource {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) throw new Unconvertible('tool-not-offered', name);
  return tool;
}

function argumentOf(name: string, property: Json, required: boolean): ArgumentSource {
  if (!isJsonObject(property)) throw new Unconvertible('other-shape', name);
  const { description, type, ...rest } = toJsonSchema(property);
  const simple = ARGUMENT_TYPES.find((known) => known === type);
  const schema = simple || type === undefined ? rest : { type, ...rest };
  return {
    name,
    description: typeof description === 'string' ? description : null,
    type: simple ?? 'any',
    required,
    ...(Object.keys(schema).length > 0 && { schema }),
  };
}

function toJsonSchema(property: JsonObject): JsonObject {
  const convert = (inner: Json): Json => (isJsonObject(inner) ? toJsonSchema(inner) : inner);
  const { type, items, ...schema } = property;
  const jsonType = typeof type === 'string' ? (JSON_TYPES.get(type.toLowerCase()) ?? type) : type;
  if (jsonType !== undefined && jsonType !== 'any') schema.type = jsonType;
  if (items !== undefined) schema.items = Array.isArray(items) ? items.map(convert) : convert(items);
  const properties = member(property, 'properties');
  if (isJsonObject(properties)) {
    schema.properties = Object.fromEntries(
      Object.entries(properties).map(([key, inner]) => [key, convert(inner)]),
    );
  }
  return schema;
}
