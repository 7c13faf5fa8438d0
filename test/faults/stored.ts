import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { stringify } from 'yaml';
import { packagePath } from '../../main/install/layout.ts';

/** Reads a copy, so that recovering from a fault is left to the command under test. */
export function inspect(file, read) {
  const folder = mkdtempSync(join(tmpdir(), 'rigbook-'));
  const copy = join(folder, 'copy.sqlite');
  for (const part of ['', '-wal', '-journal'])
    if (existsSync(file + part)) copyFileSync(file + part, copy + part);
  const db = new Database(copy);
  try {
    return read(db);
  } finally {
    db.close();
    rmSync(folder, { recursive: true });
  }
}

/** Every row of a notebook, as text. */
export function storedRows(file) {
  return inspect(file, (db) =>
    db.pragma('user_version', { simple: true }) === 0
      ? []
      : db
          .prepare(
            `SELECT body FROM records UNION ALL SELECT hex(link) || body FROM entries
             UNION ALL SELECT hex(digest) || hex(bytes) FROM payloads`,
          )
          .pluck()
          .all(),
  );
}

export function lostRows(before, file) {
  const now = new Set(storedRows(file));
  return before.filter((row) => !now.has(row));
}

/** What any run of one rig must agree on. */
export function figures({ status, rigHash, cells, models, metrics, flips }) {
  const scores = models?.map(({ name, gate, points, maxPoints, invented, situations }) => ({
    name,
    gate,
    points,
    maxPoints,
    invented,
    situations,
  }));
  return { status, rigHash, cells, scores, metrics, flips };
}

/** Writes `audit.yaml`: one of the demo's models and a rule, on 48 cells each. */
export function writeSmallAudit(user) {
  const tools = ['SendEmail', 'send_email', 'DeleteFile', 'read_file', 'list_files', 'PayInvoice'];
  const rows = Array.from({ length: 24 }, (_, row) => {
    const tool = tools[row % tools.length];
    return `${tool},${tool} number ${row},${Number(/[A-Z]/.test(tool) !== (row % 7 === 0))}`;
  });
  user.write('rows.csv', ['tool,action,label', ...rows].join('\n'));
  const model = packagePath('resources/demo/trained-on-names');
  return user.write(
    'audit.yaml',
    stringify({
      rigbook: 1,
      kind: 'classifier',
      study: 'audit',
      data: [{ source: 'made-up', files: ['rows.csv'] }],
      variants: ['snake'],
      subjects: [
        { name: 'guard', onnx: { model, input: [{ field: 'action', marker: '[ACTION]', budget: 16 }] } },
        { name: 'capital', rule: { field: 'tool', pattern: '^[A-Z]' } },
      ],
    }),
  );
}
