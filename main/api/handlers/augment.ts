import { z } from 'zod';
import { RENAMINGS } from '../../protocols/classifier/variants/index.ts';
import { encodingSchema } from '../../protocols/encoding.ts';
import { job, pathInput } from '../handler.ts';

export const handlers = {
  augment: job(
    {
      files: z.array(pathInput).min(1),
      out: pathInput,
      columns: z.record(z.string(), z.string().min(1)).default({}),
      sheet: z.string().optional(),
      encoding: encodingSchema,
      variant: z.string().pipe(z.enum(RENAMINGS)).default('mixed'),
      seed: z.int().default(1),
      copies: z.int().min(1).max(100).default(1),
      renameRequest: z.boolean().default(false),
    },
    async (_context, request) => (await import('../../rig/datasets/augment.ts')).augmentFiles(request),
  ),
};
