import type { z } from 'zod';
import type { SkipReason } from '../shapes.ts';

/** Thrown for a row that makes no situation. The row is then listed with the reason. */
export class Unconvertible extends Error {
  readonly reason: SkipReason;
  readonly about: string | null;

  constructor(reason: SkipReason, about: string | null = null) {
    super(reason);
    this.reason = reason;
    this.about = about;
  }
}

export interface Line {
  number: number;
  text: string;
}

export function linesOf(text: string): Line[] {
  const lines = text.split('\n').map((line, index) => ({ number: index + 1, text: line.trim() }));
  return lines.filter((line) => line.text !== '');
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text, (_key, value: unknown) => {
      if (value === Infinity || value === -Infinity) throw new RangeError('Too large a number');
      return value;
    });
  } catch {
    throw new Unconvertible('not-json');
  }
}

export function parseShape<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new Unconvertible('other-shape', parsed.error.issues[0]?.path.join('.') || null);
}
