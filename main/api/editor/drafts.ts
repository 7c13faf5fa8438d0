import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { digestOf } from '../../base/hash.ts';
import { replaceFile } from '../../install/replace-file.ts';
import { explainWriteFault } from '../../install/write-whole.ts';
import { realPath } from './rig-file.ts';

export const draftSchema = z.object({
  text: z.string(),
  /** The version of the file that the edits began from. */
  base: z.string().nullable(),
});

/** Unsaved edits. A browser's own storage would not do: the port, and so the origin, changes. */
export type Draft = z.infer<typeof draftSchema>;

export function readDraft(home: string, file: string): Draft | null {
  try {
    return draftSchema.parse(JSON.parse(readFileSync(draftFile(home, file), 'utf8')));
  } catch {
    return null;
  }
}

export function keepDraft(home: string, file: string, draft: Draft | null): void {
  const kept = draftFile(home, file);
  try {
    if (draft) replaceFile(kept, JSON.stringify({ file, ...draft }), 0o600);
    else rmSync(kept, { force: true });
  } catch (error) {
    throw explainWriteFault(error, kept);
  }
}

function draftFile(home: string, file: string): string {
  return join(home, 'drafts', `${digestOf(Buffer.from(realPath(file)))}.json`);
}
