// Finds the Node that Rigbook brings. It is an optional dependency for each platform, so it needs no install
// script and the lockfile holds its hash.
import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const PREFIXES = { darwin: 'node-bin-darwin', win32: 'node-win' };

export const NODE_PACKAGE = `${PREFIXES[process.platform] ?? `node-${process.platform}`}-${process.arch}`;

export function pinnedNode() {
  try {
    const folder = dirname(createRequire(import.meta.url).resolve(`${NODE_PACKAGE}/package.json`));
    return realpathSync(join(folder, 'bin', process.platform === 'win32' ? 'node.exe' : 'node'));
  } catch {
    return null;
  }
}
