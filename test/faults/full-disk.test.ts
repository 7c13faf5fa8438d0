import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { smallReply, smallStudy } from '../support/small-study.ts';
import { confined } from './confined.ts';
import { lostRows, storedRows } from './stored.ts';

/** Each gives the folder `disk`, and `tight(kB)`: a way to run commands with that much room left. */
const DISKS = {
  'a limit on file size': (user) => ({
    tight: (kB) => confined(user, ['sh', '-c', `ulimit -f ${kB * 2} && exec "$@"`, 'sh']),
    free() {},
  }),
  'a small file system'(user, skip) {
    try {
      execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', user.path('disk')], {
        stdio: 'ignore',
      });
    } catch {
      skip('Mounting needs root on Linux.');
    }
    onTestFinished(() => void execFileSync('umount', ['-l', user.path('disk')]));
    const [ballast, room] = [user.path('disk/ballast'), user.path('disk/room')];
    const free = () => rmSync(ballast, { force: true });
    function tight(kB) {
      free();
      writeFileSync(room, Buffer.alloc(kB * 1024));
      expect(() => writeFileSync(ballast, Buffer.alloc(17 << 20))).toThrow('ENOSPC');
      rmSync(room);
      return user.run;
    }
    return { tight, free };
  },
};

/** Measured replies are long and those of the smoke test are not, so the disk fills in mid-run. */
function longReply(request) {
  // Noise, since the notebook would compress repeated text to nothing.
  const noise = createHash('shake128', { outputLength: 200_000 }).update(JSON.stringify(request));
  const thinking = request.options.seed > 1 ? noise.digest('base64') : '';
  return { content: smallReply(request), thinking };
}

describe.skipIf(process.platform === 'win32').each(Object.entries(DISKS))('with %s', (_name, makeDisk) => {
  async function setUp(skip, options) {
    const { server, user } = await smallStudy(options);
    mkdirSync(user.path('disk'));
    return { server, user, disk: makeDisk(user, skip) };
  }

  test('a run stops with a clear message, keeps its cells, and resumes', async ({ skip }) => {
    const { server, user, disk } = await setUp(skip, { reply: longReply });
    const file = user.path('disk/notebook.sqlite');
    const there = ['--notebook', file];
    const { status, stderr } = await disk.tight(1200)('run', 'rig.yaml', ...there);
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/notebook\.sqlite: The disk .*full[^]*resume/),
    ]);
    const survivors = storedRows(file);

    const listed = await disk.tight(0)('runs', '--json', ...there);
    expect(listed).toMatchObject({ status: 0 });
    const [{ run }] = JSON.parse(listed.stdout);
    const refused = await disk.tight(0)('resume', run, ...there);
    expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/disk|space/)]);

    disk.free();
    const [{ cells }] = (await user.json('verify', ...there)).runs;
    expect(cells).toMatchObject({ errors: 0, done: expect.toSatisfy((done) => done > 1 && done < 12) });
    server.chats.length = 0;
    const resumed = await user.json('resume', run, ...there);
    expect(resumed.models.map(({ points }) => points)).toEqual([21, 9]);
    expect(server.chats).toHaveLength(12 - cells.done);
    expect(lostRows(survivors, file)).toEqual([]);
    await user.json('verify', ...there);
    expect(await disk.tight(0)('results', run, ...there)).toMatchObject({ status: 0 });
  });

  test('a report, bundle, backup or import is written whole or not at all', async ({ skip }) => {
    const { user, disk } = await setUp(skip, { reply: longReply });
    const { run } = await user.json('run', 'rig.yaml');
    await user.json('export', run, '--out', 'small.eln');
    user.write('disk/out/report.html', 'the earlier report');
    const target = ['--notebook', 'disk/notebook.sqlite'];
    await user.json('runs', ...target);

    for (const [kB, ...command] of [
      [8, 'report', run, '--out', 'disk/out/report.html'],
      [8, 'export', run, '--out', 'disk/out/small.eln'],
      [200, 'backup', '--out', 'disk/out/backup.sqlite'],
      [200, 'import', 'small.eln', ...target],
    ]) {
      const { status, stderr } = await disk.tight(kB)(...command);
      expect([command[0], status, stderr]).toEqual([command[0], 1, expect.stringMatching(/disk|space/)]);
      expect(stderr).not.toContain('unexpectedly');
      if (command[0] === 'backup') expect(stderr).toContain('backup.sqlite');
    }
    disk.free();
    expect(readdirSync(user.path('disk/out'))).toEqual(['report.html']);
    expect(readFileSync(user.path('disk/out/report.html'), 'utf8')).toBe('the earlier report');
    expect((await user.json('verify', ...target)).runs).toEqual([]);
  });
});
