import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf, unfinished } from '../base/errors.ts';
import { digestOf, type Digest } from '../base/hash.ts';
import { shortId } from '../base/short-id.ts';
import { removeAbandoned, replaceFile } from '../install/replace-file.ts';

interface Holder {
  pid: number;
  study: string;
  /** Null during the smoke test. */
  run: Digest | null;
}

/** The right to measure on some machines. It is a lock on a side database, so it dies with its holder. */
export interface Lease {
  announce(run: Digest): void;
  release(): void;
}

/** Long enough to outlast another process's look at the lock, and a holder that is just exiting. */
const PATIENCE_MS = 1000;

export function takeLease(home: string, machines: readonly string[], study: string): Lease {
  mkdirSync(join(home, 'leases'), { recursive: true });
  removeAbandoned(join(home, 'leases'));
  const stems = machines.map((machine) => join(home, 'leases', shortId(digestOf(machine))));
  const held: Database.Database[] = [];
  const release = (): void => held.splice(0).forEach((db) => db.close());
  const announce = (run: Digest | null): void => {
    const holder: Holder = { pid: process.pid, study, run };
    for (const stem of stems) replaceFile(`${stem}.json`, JSON.stringify(holder));
  };
  for (const stem of stems) {
    const db = new Database(`${stem}.lock`, { timeout: PATIENCE_MS });
    held.push(db);
    try {
      db.exec('BEGIN EXCLUSIVE');
    } catch (error) {
      release();
      throw codeOf(error) === 'SQLITE_BUSY' ? busy(holderOf(stem)) : error;
    }
  }
  announce(null);
  return { announce, release };
}

export function isLeasedFor(home: string, run: Digest): boolean {
  const folder = join(home, 'leases');
  if (!existsSync(folder)) return false;
  return readdirSync(folder)
    .filter((name) => name.endsWith('.lock'))
    .map((name) => join(folder, name.slice(0, -'.lock'.length)))
    .some((stem) => holderOf(stem)?.run === run && isLocked(stem));
}

function isLocked(stem: string): boolean {
  const db = new Database(`${stem}.lock`, { timeout: 0 });
  try {
    db.pragma('schema_version');
    return false;
  } catch (error) {
    if (codeOf(error) === 'SQLITE_BUSY') return true;
    throw error;
  } finally {
    db.close();
  }
}

function holderOf(stem: string): Holder | null {
  try {
    return JSON.parse(readFileSync(`${stem}.json`, 'utf8')) as Holder;
  } catch {
    return null;
  }
}

function busy(holder: Holder | null): Error {
  const what = holder?.run ? `run ${holder.run}` : 'the smoke test';
  const who = holder ? `${what} of the study "${holder.study}" (process ${holder.pid})` : 'another run';
  return unfinished(
    `The machine is busy with ${who}. Two runs at once would disturb each other.`,
    holder?.run
      ? `Wait for it, or end it with \`rigbook stop ${shortId(holder.run)}\`.`
      : 'Wait for it to end.',
  );
}
