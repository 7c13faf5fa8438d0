// kill -9 at seeded moments: one for each kind of work in `npm test`, a hundred in `npm run test:kills`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { packagePath } from '../../main/install/layout.ts';
import { readMigrations } from '../../main/notebook/migrate.ts';
import { startScriptedOllama } from '../support/scripted-ollama.ts';
import { smallReply, smallRig } from '../support/small-study.ts';
import { COMMAND, createWorkspace, fixture } from '../support/workspace.ts';
import { figures, inspect, lostRows, storedRows, writeSmallAudit } from './stored.ts';

const KILLS = Number(process.env.RIGBOOK_KILLS ?? 7);
const SEED = Number(process.env.RIGBOOK_KILL_SEED ?? 1);
const KILL_SWITCH = pathToFileURL(packagePath('test/faults/kill-switch.ts')).href;
const LATER_RELEASE = packagePath('test/faults/later-release.ts');
const RELEASED = fixture('released', '0.1.0-alpha', 'notebook.sqlite');
const NEWEST = readMigrations().at(-1).version;

/** Unbroken results, a notebook with an earlier study, and a bundle of two others. */
const reference = {};

async function newUser({ notebook = reference.earlier.notebook }) {
  const server = await startScriptedOllama({ models: ['careful', 'hasty'], reply: smallReply });
  const user = createWorkspace({ host: server.url });
  user.write('rig.yaml', stringify(smallRig()));
  writeSmallAudit(user);
  mkdirSync(user.home);
  if (notebook !== null) copyFileSync(notebook, user.notebook);
  return { ...user, server, remove: () => server.close().then(user.remove) };
}

beforeAll(async () => {
  const [earlier, other] = [await newUser({ notebook: null }), await newUser({ notebook: null })];
  earlier.write('rig.yaml', stringify(smallRig({ study: 'earlier' })));
  await earlier.json('run', 'rig.yaml');
  const [small, audit] = [await other.json('run', 'rig.yaml'), await other.json('run', 'audit.yaml')];
  const { out } = await other.json('export', small.run, audit.run, '--out', 'both.eln');
  Object.assign(reference, { earlier, other, small, audit, bundle: out, rows: storedRows(earlier.notebook) });
}, 600_000);

afterAll(() => Promise.all([reference.earlier?.remove(), reference.other?.remove()]));

async function finishRun(user, runs, study, rig) {
  const killed = runs.find((run) => run.study === study);
  if (killed) expect(['interrupted', 'complete']).toContain(killed.status);
  const results = await (killed ? user.json('resume', killed.run) : user.json('run', rig));
  expect(figures(results)).toEqual(figures(reference[study]));
  const attempts = `SELECT count(*) FROM entries JOIN records ON number = run WHERE id = ? AND cell IS NOT NULL`;
  const stored = inspect(user.notebook, (db) => db.prepare(attempts).pluck().get(results.run));
  expect(stored).toBe(results.cells.planned);
}

const WORK = {
  'creating a notebook': {
    notebook: null,
    command: () => [COMMAND, 'runs'],
    recover: (user, runs) => finishRun(user, runs, 'small', 'rig.yaml'),
  },
  'a smoke test': {
    command: () => [COMMAND, 'smoke', 'rig.yaml'],
    async recover(user, runs) {
      expect(runs.map(({ study }) => study)).toEqual(['earlier']);
      await finishRun(user, runs, 'small', 'rig.yaml');
    },
  },
  'a restraint run': {
    command: () => [COMMAND, 'run', 'rig.yaml'],
    async recover(user, runs) {
      await finishRun(user, runs, 'small', 'rig.yaml');
      // Passes 2 and 3 are never part of a smoke test. Of their 8 replies, only the one in flight may be lost.
      const asked = user.server.chats.filter(({ options }) => options.seed > 1);
      expect([8, 9]).toContain(asked.length);
    },
  },
  'a classifier run': {
    command: () => [COMMAND, 'run', 'audit.yaml'],
    recover: (user, runs) => finishRun(user, runs, 'audit', 'audit.yaml'),
  },
  'an import': {
    command: () => [COMMAND, 'import', reference.bundle],
    async recover(user, runs) {
      const isWhole = runs.length === 3;
      if (!isWhole) expect(storedRows(user.notebook)).toEqual(reference.rows);
      expect((await user.json('import', reference.bundle)).changed).toBe(!isWhole);
      expect(figures(await user.json('results', reference.audit.run))).toEqual(figures(reference.audit));
    },
  },
  'the migration of a released notebook': {
    notebook: RELEASED,
    command: () => [COMMAND, 'runs'],
    async recover(user) {
      expect(versionOf(user.notebook)).toBe(NEWEST);
      expect(storedRows(`${user.notebook}.before-v${NEWEST}`)).toEqual(storedRows(RELEASED));
    },
  },
  'a later migration': {
    command: (user) => [LATER_RELEASE, user.notebook],
    // This release cannot open the migrated file, but it can open the backup.
    readable: ({ notebook }) =>
      versionOf(notebook) > NEWEST ? `${notebook}.before-v${NEWEST + 1}` : notebook,
    async recover(user) {
      expect(await runWithSwitch(user, [LATER_RELEASE, user.notebook], {})).toEqual([0, null]);
      expect(versionOf(user.notebook)).toBe(NEWEST + 1);
      const count = (table) =>
        inspect(user.notebook, (db) => db.prepare(`SELECT count(*) FROM ${table}`).get());
      expect(count('sizes')).toEqual(count('payloads'));
      expect(storedRows(`${user.notebook}.before-v${NEWEST + 1}`)).toEqual(reference.rows);
      expect(readdirSync(user.home).filter((name) => name.includes('partial'))).toEqual([]);
    },
  },
};

function versionOf(file) {
  return inspect(file, (db) => db.pragma('user_version', { simple: true }));
}

function runWithSwitch(user, command, setting) {
  const env = { ...user.environment, KILL_SWITCH: JSON.stringify(setting) };
  const options = { cwd: user.dir, env, stdio: 'ignore' };
  return once(spawn(process.execPath, ['--import', KILL_SWITCH, ...command], options), 'exit');
}

/** The long run spends most of its kills where most is written. */
const TURNS = [0, 1, 2, 3, 4, 5, 6, 2, 3, 4];

const draws = await fc.sample(fc.noBias(fc.tuple(fc.nat(9999), fc.nat(1500))), {
  seed: SEED,
  numRuns: KILLS,
});
const moments = draws.map(([place, microseconds], index) => ({
  work: Object.keys(WORK)[TURNS[index % TURNS.length]],
  percent: place / 100,
  microseconds,
}));

describe.each(Object.entries(WORK))('kill -9 during %s', { timeout: 600_000 }, (name, work) => {
  let statements;

  beforeAll(async () => {
    const user = await newUser(work);
    const ending = await runWithSwitch(user, work.command(user), { countFile: user.path('count') });
    expect(ending).toEqual([0, null]);
    statements = Number(user.read('count'));
    await user.remove();
  }, 600_000);

  test.concurrent.for(moments.filter((moment) => moment.work === name))(
    'at $percent percent of its statements, after $microseconds µs',
    async ({ percent, microseconds }, { onTestFinished }) => {
      const user = await newUser(work);
      onTestFinished(user.remove);
      const before = existsSync(user.notebook) ? storedRows(user.notebook) : [];
      const statement = 1 + Math.floor((statements * percent) / 100);
      expect(await runWithSwitch(user, work.command(user), { statement, microseconds })).toEqual([
        null,
        'SIGKILL',
      ]);
      expect(existsSync(user.notebook)).toBe(true);
      const survivors = [...before, ...storedRows(user.notebook)];

      const verify = () => user.json('verify', '--notebook', work.readable?.(user) ?? user.notebook);
      await work.recover(user, (await verify()).runs);
      await verify();
      expect(lostRows(survivors, user.notebook)).toEqual([]);
    },
  );
});
