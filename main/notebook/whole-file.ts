/** SQLite takes an empty file for a new database, and a last page that is cut short for a whole one. */
import { statSync } from 'node:fs';
import { badInput, RigbookError } from '../base/errors.ts';

const PAGE_BYTES = 4096;
const RESTORE = 'Restore a backup, or name another notebook with --notebook.';

/** For a file that exists, before SQLite sees it and perhaps writes to it. */
export function requireWholeFile(file: string): void {
  const stats = statSync(file);
  if (!stats.isFile()) return;
  // A full disk can leave half a page, which the log still holds whole.
  const hasLog = (statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0) > 0;
  if (stats.size > 0 && (hasLog || stats.size % PAGE_BYTES === 0)) return;
  const what = stats.size === 0 ? 'it is empty' : 'its end is cut off';
  throw badInput(
    `The notebook is damaged, or the file is not a notebook: ${what}.`,
    `It was left as it is. ${RESTORE}`,
    { file },
  );
}

/** A function that throws once the open file is no longer the one under this name, or has shrunk. */
export function watchFile(file: string): () => void {
  const { ino, size } = statSync(file);
  let largest = size;
  return () => {
    const now = statSync(file, { throwIfNoEntry: false });
    if (now?.ino === ino && now.size >= largest) return void (largest = now.size);
    const what = !now ? 'removed' : now.ino !== ino ? 'replaced' : now.size === 0 ? 'emptied' : 'cut';
    throw new RigbookError('unfinished', {
      message: `The notebook was ${what} while it was in use, so what was written since is not in it.`,
      remedy: 'Put the file back or restore a backup, then resume or measure again.',
      place: { file },
    });
  };
}
