import { z } from 'zod';

/** A name that people type and that tables show. */
export const nameSchema = z
  .string()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, 'A name cannot hold line breaks or control characters.');
