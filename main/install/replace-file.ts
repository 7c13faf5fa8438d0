import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Writes a file whole or not at all: neither a reader nor a full disk meets half of it. An earlier file
 * keeps its permissions, and a link is written through.
 */
export function replaceFile(path: string, content: Uint8Array | string, modeIfNew?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const earlier = statSync(path, { throwIfNoEntry: false });
  // Such as /dev/stdout.
  if (earlier && !earlier.isFile()) return writeFileSync(path, content);
  const target = earlier ? realpathSync(path) : path;
  const partial = join(dirname(target), `.rigbook-${process.pid}.partial`);
  try {
    writeFileSync(partial, content, { flush: true, mode: earlier?.mode ?? modeIfNew });
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}
