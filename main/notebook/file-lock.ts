import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { codeOf } from '../base/errors.ts';

/** A lock on an empty side database. It dies with its holder, on every system. */
export interface FileLock {
  release(): void;
}

/** Long enough to outlast another process's look at the lock, and a holder that is just exiting. */
const PATIENCE_MS = 1000;

/** Null if another holds it. */
export function takeFileLock(file: string, shared = false): FileLock | null {
  const db = new Database(file, { timeout: PATIENCE_MS });
  try {
    db.pragma('journal_mode = MEMORY');
    db.exec(shared ? 'BEGIN; SELECT 1 FROM sqlite_schema' : 'BEGIN EXCLUSIVE');
    return { release: () => void db.close() };
  } catch (error) {
    db.close();
    if (codeOf(error) === 'SQLITE_BUSY') return null;
    throw error;
  }
}

export function isFileLocked(file: string): boolean {
  let db: Database.Database | undefined;
  try {
    if (existsSync(file)) (db = new Database(file, { readonly: true, timeout: 0 })).pragma('schema_version');
    return false;
  } catch (error) {
    // Its holder may just have removed it.
    if (codeOf(error) === 'SQLITE_CANTOPEN') return false;
    if (codeOf(error) === 'SQLITE_BUSY') return true;
    throw error;
  } finally {
    db?.close();
  }
}
