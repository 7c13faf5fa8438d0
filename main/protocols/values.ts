import { z } from 'zod';
import { isJsonObject, type Json, type JsonObject } from '../base/json.ts';

// Not z.json() or z.record(): they copy the value and lose a key named `__proto__`.
export const jsonValue = z
  .unknown()
  .refine(isJson, 'Give a text, a finite number, a list or a mapping.') as z.ZodType<Json>;
export const jsonObject = z
  .unknown()
  .refine((value) => isJsonObject(value) && isJson(value), 'Give a mapping of names to values.')
  .meta({ type: 'object' }) as z.ZodType<JsonObject>;

function isJson(value: unknown): value is Json {
  if (typeof value === 'object') return value === null || Object.values(value).every(isJson);
  return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}

export const someText = z.string().regex(/\S/, 'Give some text.');
