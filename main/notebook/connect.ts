import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { explainStorageFault } from './faults.ts';
import { migrate, readMigrations, type Migration } from './migrate.ts';

export type Connection = Database.Database;

/** Opens a notebook file, creating or migrating it as needed. A write-protected one opens for reading. */
export function connect(file: string, migrations: readonly Migration[] = readMigrations()): Connection {
  let db: Connection | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true });
    db = new Database(file, { readonly: existsSync(file) && !isWritable(file), timeout: 30_000 });
    db.pragma('synchronous = FULL');
    db.pragma('foreign_keys = ON');
    db.pragma('recursive_triggers = ON');
    migrate(db, migrations);
    return db;
  } catch (error) {
    db?.close();
    throw explainStorageFault(error, file);
  }
}

function isWritable(file: string): boolean {
  try {
    accessSync(file, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
