import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import { z } from 'zod';

export const encodingSchema = z
  .string()
  .refine(
    (label) => ![null, 'replacement'].includes(normalizeEncoding(label)),
    'Give a WHATWG label, such as windows-1252, shift_jis or gbk.',
  )
  .optional()
  .describe('How its text files are encoded, if not as Unicode: `windows-1252` for Western Excel.');
