// Installs this working tree as docs/install.md says, with the system's Node and npm, and uses what arrives.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { NODE_PACKAGE } from '../../../bin/pinned-node.js';
import { packagePath, rigbookVersion } from '../../../main/install/layout.ts';
import { shellEnvironment } from '../../support/system-node.ts';
import { createWorkspace } from '../../support/workspace.ts';

const { optionalDependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));

/** A user with a fresh clone in `source`: nothing installed, nothing built. */
async function newUser(onTestFinished) {
  const user = createWorkspace({ env: { npm_config_prefer_offline: 'true', npm_config_audit: 'false' } });
  onTestFinished(user.remove);
  const env = shellEnvironment(user.environment);
  const shell = async (command, cwd = user.dir) =>
    (await promisify(execFile)('sh', ['-c', command], { cwd, env, maxBuffer: Infinity })).stdout;
  const files = await shell('git ls-files -z --cached --others --exclude-standard', packagePath());
  for (const file of files.split('\0').filter((name) => name && existsSync(packagePath(name))))
    cpSync(packagePath(file), user.path('source', file));
  const author = '-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false';
  await shell(`git init -q && git add -A && git ${author} commit -qm source`, user.path('source'));
  return { ...user, env, shell };
}

async function expectWorking(user, rigbook) {
  rmSync(user.path('source'), { recursive: true });
  const demo = JSON.parse(await user.shell(`"${rigbook}" demo --json --out report`));
  expect(demo).toMatchObject({ status: 'complete', cells: { done: demo.cells.planned, errors: 0 } });
  expect(user.read('report/report.html')).toContain(`${optionalDependencies[NODE_PACKAGE]}`);

  const server = spawn(rigbook, ['serve', '--json'], { cwd: user.dir, env: user.env });
  const exit = once(server, 'exit');
  try {
    const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), exit]);
    const url = new URL(JSON.parse(line).url);
    const headers = {
      authorization: `Bearer ${url.searchParams.get('token')}`,
      'content-type': 'application/json',
    };
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
    expect((await fetch(new URL(script, url), { headers })).headers.get('content-type')).toMatch(
      /javascript/,
    );
    const runs = await fetch(new URL('/api/runs', url), { method: 'POST', headers, body: '{}' });
    expect((await runs.json()).result).toMatchObject([{ run: demo.run }]);
  } finally {
    server.kill();
  }
  expect(await exit).toEqual([0, null]);
}

test.concurrent('from `npm pack` in a fresh clone, globally', async ({ onTestFinished }) => {
  const user = await newUser(onTestFinished);
  const tarball = `rigbook-${rigbookVersion()}.tgz`;
  expect(await user.shell('npm pack -s', user.path('source'))).toBe(`${tarball}\n`);
  await user.shell(`npm install --global --prefix global --ignore-scripts ./source/${tarball}`);
  await expectWorking(user, join(user.dir, 'global/bin/rigbook'));
});

test.concurrent('from a git URL, into a project', async ({ onTestFinished }) => {
  const user = await newUser(onTestFinished);
  user.write('package.json', '{"private": true}');
  await user.shell(`ONNXRUNTIME_NODE_INSTALL=skip npm install "git+file://${user.path('source')}"`);
  await expectWorking(user, join(user.dir, 'node_modules/.bin/rigbook'));
});
