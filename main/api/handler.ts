import { z } from 'zod';
import { LANGUAGES } from '../document/locale.ts';
import type { Context } from './context.ts';

export interface Handler<Schema extends z.ZodType = z.ZodType, Output = unknown> {
  input: Schema;
  run(context: Context, input: z.output<Schema>): Output | Promise<Output>;
  /** It loads models or returns a stream, so only a process of its own may call it, never the server. */
  ownProcess?: true;
}

export function handler<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  run: (context: Context, input: z.output<z.ZodObject<Shape>>) => Output | Promise<Output>,
): Handler<z.ZodObject<Shape>, Output> {
  return { input: z.strictObject(shape), run };
}

export function inOwnProcess<H extends Handler>(inner: H): H {
  return { ...inner, ownProcess: true };
}

/** A run id or a unique prefix of one. */
export const runInput = z.string().min(1);
export const pathInput = z.string().min(1);
export const reasonInput = z.string().trim().min(1, 'A reason cannot be empty');
export const langInput = z.enum(LANGUAGES).default('en');
