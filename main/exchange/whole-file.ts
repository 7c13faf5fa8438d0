import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { badInput, codeOf, unfinished } from '../base/errors.ts';

/** Streams into a file that appears whole or not at all. `approve` sees it before it gets its name. */
export async function writeWhole(
  file: string,
  content: () => NodeJS.ReadableStream | Iterable<string>,
  approve?: (partial: string) => Promise<void>,
): Promise<void> {
  const partial = `${file}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await mkdir(dirname(file), { recursive: true });
    await pipeline(content(), createWriteStream(partial, { flush: true }));
    await approve?.(partial);
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    const code = codeOf(error);
    if (!/^E[A-Z]+$/.test(code)) throw error;
    throw /^(ENOSPC|EDQUOT|EFBIG)$/.test(code)
      ? unfinished(`There is no room for ${file}.`, 'Free some space, or choose another --out.')
      : badInput(`This cannot be written (${code}).`, 'Give --out a file in a folder of yours.', { file });
  }
}
