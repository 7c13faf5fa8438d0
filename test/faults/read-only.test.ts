import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runUntil, smallStudy } from '../support/small-study.ts';
import { createWorkspace, fixture } from '../support/workspace.ts';
import { confined } from './confined.ts';

/** Permissions bind root only once it has given up the right to override them. */
const ORDINARY = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : ['env'];
const canBeOrdinary = spawnSync(ORDINARY[0], [...ORDINARY.slice(1), 'true']).status === 0;
const READ_ONLY = [1, expect.stringMatching(/notebook\.sqlite: It is read-only[^]*permissions/)];

function protect(user, { file, folder }) {
  chmodSync(user.notebook, file);
  chmodSync(user.home, folder);
  onTestFinished(() => chmodSync(user.home, 0o755));
  return confined(user, ORDINARY);
}

describe.skipIf(!canBeOrdinary)('a protected notebook', () => {
  test.each([
    ['file', { file: 0o444, folder: 0o755 }],
    ['folder', { file: 0o644, folder: 0o555 }],
  ])('can be read but not written, and nothing is left beside it: %s', async (_what, modes) => {
    const { server, user } = await smallStudy();
    const results = await user.json('run', 'rig.yaml');
    const before = [readdirSync(user.home), readFileSync(user.notebook, 'hex')];
    const rigbook = protect(user, modes);

    expect(JSON.parse((await rigbook('results', results.run, '--json')).stdout)).toEqual(results);
    expect(await rigbook('verify')).toMatchObject({ status: 0 });
    expect(await rigbook('backup', '--out', 'copy.sqlite')).toMatchObject({ status: 0 });
    server.chats.length = 0;
    for (const command of [
      ['run', 'rig.yaml'],
      ['note', 'Lost?', '--study', 'small'],
    ]) {
      const { status, stderr } = await rigbook(...command);
      expect([status, stderr]).toEqual(READ_ONLY);
    }
    expect(server.chats).toEqual([]);
    expect([readdirSync(user.home), readFileSync(user.notebook, 'hex')]).toEqual(before);
  });

  test('of an older format can be read while its owner has it open', async () => {
    const user = createWorkspace();
    onTestFinished(user.remove);
    user.write('home/notebook.sqlite', readFileSync(fixture('released', '0.1.0-alpha', 'notebook.sqlite')));
    const owner = new Database(user.notebook);
    onTestFinished(() => void owner.close());
    owner.pragma('journal_mode = WAL');
    expect(owner.pragma('user_version', { simple: true })).toBe(1);
    const before = readdirSync(user.home);
    const rigbook = protect(user, { file: 0o444, folder: 0o755 });
    expect(await rigbook('verify')).toMatchObject({ status: 0 });
    expect(readdirSync(user.home)).toEqual(before);
  });

  test('shows the cells of a run that is going on, or was killed', async () => {
    const study = await smallStudy();
    const { user } = study;
    const { child, ended, run } = await runUntil(study, ({ model }) => model === 'hasty');
    const { cells } = await user.json('results', run);
    const rigbook = protect(user, { file: 0o444, folder: 0o555 });
    const seen = async () => JSON.parse((await rigbook('verify', '--json')).stdout).runs;
    expect(await seen()).toMatchObject([{ status: 'running', cells }]);
    child.kill('SIGKILL');
    await ended;
    expect(await seen()).toMatchObject([{ status: 'interrupted', cells }]);

    // An archive may hold the log without its index.
    chmodSync(user.home, 0o755);
    rmSync(`${user.notebook}-shm`);
    expect(await seen()).toMatchObject([{ status: 'interrupted', cells }]);
  });
});
