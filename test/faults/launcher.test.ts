import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { NODE_PACKAGE, pinnedNode } from '../../bin/pinned-node.js';
import { packagePath } from '../../main/install/layout.ts';
import { runUntil, smallStudy } from '../support/small-study.ts';
import { SYSTEM_NODE } from '../support/system-node.ts';
import { createWorkspace } from '../support/workspace.ts';

const canLaunch = process.platform !== 'win32' && pinnedNode() && existsSync(packagePath('out/main/cli.js'));

/** `ended` waits for the output to close, which the child holds open for as long as it lives. */
function launch(user, args, env = {}) {
  const options = { cwd: user.dir, env: { ...user.environment, ...env } };
  const child = spawn(SYSTEM_NODE, [packagePath('bin/rigbook.js'), ...args], options);
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
  );
  return { child, ended };
}

async function launchedRun() {
  const { server, user } = await smallStudy();
  const launching = { ...user, start: (...args) => launch(user, args) };
  return { user, ...(await runUntil({ server, user: launching }, ({ model }) => model === 'hasty')) };
}

describe.skipIf(!canLaunch)("the launcher on the system's Node", () => {
  test('runs the pinned Node, and passes on the exit status', async () => {
    const { user } = await smallStudy();
    const { stdout } = await launch(user, ['machine', '--json']).ended;
    expect(`v${JSON.parse(stdout).versions.node}\n`).toBe(String(spawnSync(pinnedNode(), ['-v']).stdout));
    expect((await launch(user, ['check', 'absent.yaml']).ended).status).toBe(2);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('passes on %s, and the run ends in order', async (signal) => {
    const { child, ended } = await launchedRun();
    child.kill(signal);
    const { status, stdout } = await ended;
    expect([status, JSON.parse(stdout).status]).toEqual([1, 'interrupted']);
  });

  test('leaves nothing measuring when it is killed', async () => {
    const { user, child, ended, run } = await launchedRun();
    child.kill('SIGKILL');
    await ended;
    expect((await user.json('resume', run)).status).toBe('complete');
  });

  test('also when it is killed while its child is still loading', async () => {
    const { server, user } = await smallStudy();
    const preload = user.write(
      'orphan.mjs',
      `if (process.env.RIGBOOK_LAUNCHED) {
        const alone = new Promise((resolve) => process.once('disconnect', resolve));
        process.kill(process.ppid, 'SIGKILL');
        await alone;
      }`,
    );
    await launch(user, ['run', 'rig.yaml'], { NODE_OPTIONS: `--import ${pathToFileURL(preload)}` }).ended;
    expect(server.requests).toEqual([]);
  });

  test('says so when the system kills its child', async () => {
    const { user, ended } = await launchedRun();
    const holder = readdirSync(user.path('home/leases')).find((name) => name.endsWith('.json'));
    process.kill(JSON.parse(user.read(`home/leases/${holder}`)).pid, 'SIGKILL');
    expect(await ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/SIGKILL.*resume/) });
  });
});

test.each([
  ['is not installed', []],
  ['does not start here', ['bin/node', 'bin/node.exe']],
])('where the pinned Node %s, a new enough Node stands in and an old one says why not', (trouble, files) => {
  const copy = createWorkspace();
  onTestFinished(copy.remove);
  cpSync(packagePath('bin'), copy.path('bin'), { recursive: true });
  copy.write('package.json', '{"type": "module"}');
  copy.write('out/main/cli.js', 'process.exitCode = 7;');
  for (const file of ['package.json', ...files]) copy.write(`node_modules/${NODE_PACKAGE}/${file}`, '{}');
  const startAs = (version) => {
    const pretend = copy.write(
      'as.cjs',
      `Object.defineProperty(process.versions, 'node', {value: '${version}'})`,
    );
    return spawnSync(process.execPath, ['-r', pretend, copy.path('bin/rigbook.js')], { encoding: 'utf8' });
  };
  expect(startAs('24.0.0').status).toBe(7);
  expect(startAs('20.0.0')).toMatchObject({ status: 1, stderr: expect.stringContaining(trouble) });
});

test("the lockfile names no registry, and has every platform's optional packages", () => {
  const { packages } = JSON.parse(readFileSync(packagePath('package-lock.json'), 'utf8'));
  const names = new Set(Object.keys(packages).map((path) => path.split('node_modules/').at(-1)));
  const optional = Object.values(packages).flatMap((one) => Object.keys(one.optionalDependencies ?? {}));
  expect(optional.filter((name) => !names.has(name))).toEqual([]);
  expect(Object.values(packages).filter(({ resolved }) => resolved)).toEqual([]);
  // Installing with --ignore-scripts is safe only while no other package needs one.
  expect(Object.keys(packages).filter((path) => packages[path].hasInstallScript)).toEqual([
    'node_modules/onnxruntime-node',
  ]);
});
