import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { badInput } from '../base/errors.ts';
import { packagePath } from '../install/layout.ts';

/** "Rigb" in ASCII: it tells a notebook from any other SQLite file. */
const APPLICATION_ID = 0x52696762;

export interface Migration {
  version: number;
  sql: string;
}

export function readMigrations(): Migration[] {
  return readdirSync(packagePath('migrations'))
    .filter((name) => name.endsWith('.sql'))
    .sort()
    .map((name) => ({
      version: parseInt(name, 10),
      sql: readFileSync(packagePath('migrations', name), 'utf8'),
    }));
}

/** Brings the schema up to date in one transaction, after a backup. A foreign or newer file is left alone. */
export function migrate(db: Database, migrations: readonly Migration[]): void {
  const newest = migrations.at(-1)?.version ?? 0;
  const found = db.transaction(() => schemaVersion(db, newest))();
  if (!db.readonly) db.pragma('journal_mode = WAL');
  if (found === newest) return;
  if (found > 0) copyDatabase(db, `${db.name}.before-v${newest}`);
  db.transaction(() => {
    // Another process may have migrated it while this one waited for the lock.
    const current = schemaVersion(db, newest);
    for (const { version, sql } of migrations) if (version > current) db.exec(sql);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${newest}`);
  }).immediate();
}

/** A consistent copy, which appears under its name only when it is whole. */
export function copyDatabase(db: Database, target: string): void {
  const partial = `${target}.${process.pid}.partial`;
  try {
    db.prepare('VACUUM INTO ?').run(partial);
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}

function schemaVersion(db: Database, newest: number): number {
  const isEmpty = db.prepare('SELECT count(*) FROM sqlite_schema').pluck().get() === 0;
  if (!isEmpty && db.pragma('application_id', { simple: true }) !== APPLICATION_ID) {
    throw badInput('This SQLite file is not a Rigbook notebook.', 'Name another file with --notebook.', {
      file: db.name,
    });
  }
  const version = db.pragma('user_version', { simple: true }) as number;
  if (version > newest) {
    throw badInput(
      `A newer Rigbook wrote this notebook (format ${version}; this release reads up to ${newest}).`,
      'Update Rigbook. The notebook was not changed.',
      { file: db.name },
    );
  }
  return version;
}
