import { accessSync, constants, existsSync, linkSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf } from '../base/errors.ts';
import { partialIn } from '../install/replace-file.ts';
import { explainStorageFault } from './faults.ts';
import { migrate, needsMigrating, readMigrations, type Migration } from './migrate.ts';
import { withPrivateCopy } from './private-copy.ts';
import { requireWholeFile } from './whole-file.ts';

export type Connection = Database.Database;

/** Opens a notebook file, creating or migrating it as needed. A write-protected one opens for reading. */
export function connect(file: string, migrations: readonly Migration[] = readMigrations()): Connection {
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (!existsSync(file)) create(file, migrations);
    requireWholeFile(file);
    const isProtected = !(isWritable(file) && isWritable(dirname(file)));
    return isProtected ? openProtected(file, migrations) : openWritable(file, migrations);
  } catch (error) {
    throw explainStorageFault(error, file);
  }
}

/** It gets its name only when it is whole, so an empty file is never a notebook that is being made. */
function create(file: string, migrations: readonly Migration[]): void {
  const partial = partialIn(dirname(file));
  try {
    open(partial, (db) => migrate(db, migrations), { alone: true }).close();
    try {
      linkSync(partial, file);
    } catch (error) {
      // Another process was first, or the drive knows no links.
      if (codeOf(error) !== 'EEXIST') renameSync(partial, file);
    }
  } finally {
    for (const part of ['', '-wal', '-journal']) rmSync(partial + part, { force: true });
  }
}

function openWritable(file: string, migrations: readonly Migration[]): Connection {
  try {
    return open(file, (db) => migrate(db, migrations));
  } catch (error) {
    if (!codeOf(error).startsWith('SQLITE_IOERR_SHM')) throw error;
    // A full disk has no room for SQLite's shared index. With the file to itself, SQLite keeps that in memory.
    return open(file, (db) => migrate(db, migrations), { alone: true });
  }
}

function openProtected(file: string, migrations: readonly Migration[]): Connection {
  // With both side files its owner may be writing, and SQLite's own locks give a consistent view.
  if (existsSync(`${file}-wal`) && existsSync(`${file}-shm`)) {
    let isCurrent = false;
    const db = open(file, (db) => (isCurrent = !needsMigrating(db, migrations)), { readonly: true });
    if (isCurrent) return db;
    db.close();
  }
  // Only a copy can be migrated. And SQLite would have to create missing side files: it cannot in a
  // protected folder, and elsewhere they would stay and block the owner.
  return withPrivateCopy(file, (copy) => {
    open(copy, (db) => {
      migrate(db, migrations, file);
      db.pragma('journal_mode = DELETE');
    }).close();
    return new Database(copy, { readonly: true });
  });
}

function open(
  file: string,
  prepare: (db: Connection) => void,
  { readonly = false, alone = false } = {},
): Connection {
  const db = new Database(file, { readonly, timeout: 30_000 });
  try {
    if (alone) db.pragma('locking_mode = EXCLUSIVE');
    db.pragma('synchronous = FULL');
    // In KiB. The system caches the file too, so more would only make memory grow with the notebook.
    db.pragma('cache_size = -8000');
    db.pragma('foreign_keys = ON');
    db.pragma('recursive_triggers = ON');
    prepare(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
