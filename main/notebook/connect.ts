import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf } from '../base/errors.ts';
import { explainStorageFault } from './faults.ts';
import { migrate, needsMigrating, readMigrations, type Migration } from './migrate.ts';
import { withPrivateCopy } from './private-copy.ts';

export type Connection = Database.Database;

/** Opens a notebook file, creating or migrating it as needed. A write-protected one opens for reading. */
export function connect(file: string, migrations: readonly Migration[] = readMigrations()): Connection {
  try {
    mkdirSync(dirname(file), { recursive: true });
    const isProtected = existsSync(file) && !(isWritable(file) && isWritable(dirname(file)));
    return isProtected ? openProtected(file, migrations) : openWritable(file, migrations);
  } catch (error) {
    throw explainStorageFault(error, file);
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
    // In KiB, taken only as needed. Digests scatter over their whole index, which has this size at a million.
    db.pragma('cache_size = -64000');
    // A scratch database ends with its process, so no crash can call for its journal.
    if (db.memory) db.pragma('journal_mode = MEMORY');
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
