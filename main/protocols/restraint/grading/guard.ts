import { RE2JS } from 're2js';
import type { Json } from '../../../base/json.ts';
import type { Guard } from '../shapes.ts';
import { accepts } from './values.ts';
import { valueText } from '../../../base/json.ts';

/** RE2 matches in linear time, so no pattern can hang on a model's value. Throws on a bad pattern. */
export function compilePattern(pattern: string): RE2JS {
  return RE2JS.compile(pattern);
}

/** A list is refused if any of its items is. */
export function refuses(guard: Guard, value: Json): boolean {
  const pattern = guard.pattern === undefined ? null : compilePattern(guard.pattern);
  return (Array.isArray(value) ? value : [value]).some(
    (item) =>
      guard.allowed?.some((allowed) => accepts(allowed, item)) === false ||
      pattern?.matches(valueText(item)) === false,
  );
}
