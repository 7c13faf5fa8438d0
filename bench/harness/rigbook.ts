import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../main/base/lists.ts';
import { packagePath } from '../../main/install/layout.ts';
import { timed, type Cost } from './process.ts';

export const LAUNCHER = packagePath('bin/rigbook.js');

/** The built command with a RIGBOOK_HOME of its own. */
export interface Rigbook {
  home: string;
  env: NodeJS.ProcessEnv;
  /** Runs a command that must succeed, with `--json`. */
  call<Output>(...args: string[]): Promise<{ cost: Cost; output: Output }>;
}

/** Removes the home afterwards. Without `host` it can reach no Ollama server, not even the local one. */
export async function withRigbook<T>(
  { folder, host = 'none://' }: { folder: string; host?: string },
  work: (rigbook: Rigbook) => Promise<T>,
): Promise<T> {
  const home = mkdtempSync(join(folder, 'home-'));
  const env = { ...process.env, RIGBOOK_HOME: home, OLLAMA_HOST: host };
  async function call<Output>(...args: string[]): Promise<{ cost: Cost; output: Output }> {
    const { cost, stdout } = await timed(process.execPath, [LAUNCHER, ...args, '--json'], { cwd: home, env });
    return { cost, output: JSON.parse(stdout) as Output };
  }
  try {
    return await work({ home, env, call });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** The size of the SQLite files in a folder, their write-ahead logs included. */
export function databaseBytes(folder: string): number {
  const files = readdirSync(folder).filter((name) => /\.(sqlite|db)(-wal)?$/.test(name));
  return sum(files.map((name) => statSync(join(folder, name)).size));
}
