import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digestOfJson } from '../base/hash.ts';
import { shortId } from '../base/short-id.ts';

/** A run may still be using the copy of the release before this one. */
const KEPT_COPIES = 2;

/** An AppImage is unmounted when its window closes, so runs start from a copy of its app. It is made once. */
export function lastingCopy(app: string, image: string, home: string): string {
  const { size, mtimeMs } = statSync(image);
  const copies = join(home, 'app');
  const copy = join(copies, shortId(digestOfJson([size, mtimeMs])));
  if (existsSync(copy)) return copy;
  mkdirSync(copies, { recursive: true });
  const partial = join(copies, 'partial');
  rmSync(partial, { recursive: true, force: true });
  const newestFirst = readdirSync(copies)
    .map((name) => join(copies, name))
    .sort((a, b) => statSync(b).ctimeMs - statSync(a).ctimeMs);
  for (const old of newestFirst.slice(KEPT_COPIES - 1)) rmSync(old, { recursive: true });
  cpSync(app, partial, { recursive: true, verbatimSymlinks: true });
  renameSync(partial, copy);
  return copy;
}
