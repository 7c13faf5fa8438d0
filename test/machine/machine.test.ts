import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { delimiter } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { conditionsSchema, machineSchema } from '../../main/base/machine.ts';
import { packagePath } from '../../main/install/layout.ts';
import { takeConditions } from '../../main/machine/conditions.ts';
import { takeFingerprint } from '../../main/machine/fingerprint.ts';
import { machineIdentity } from '../../main/machine/identity.ts';
import { probe } from '../../main/machine/probe.ts';
import { createWorkspace } from '../support/workspace.ts';

const { gpu } = vi.hoisted(() => ({ gpu: vi.fn(async () => []) }));
vi.mock('systeminformation/gpu', () => ({ gpu }));

let workspace;
beforeEach(() => void (workspace = createWorkspace()));
afterEach(() => {
  vi.unstubAllEnvs();
  workspace.remove();
});

const fingerprint = () => takeFingerprint({ home: workspace.home, ollamaVersion: '0.24.0' });
const runWith = (module, code) =>
  promisify(execFile)(process.execPath, [
    '-e',
    `const m = require(process.argv[1]); ${code}`,
    packagePath('main/machine', module),
    workspace.home,
  ]);

function install(program, script) {
  chmodSync(workspace.write(`bin/${program}`, `#!/bin/sh\n${script}\n`), 0o755);
  vi.stubEnv('PATH', workspace.path('bin') + delimiter + process.env.PATH);
}

test('first starts at the same time agree on one id', async () => {
  const starts = [1, 2, 3].map(() =>
    runWith('identity.ts', 'console.log(m.machineIdentity(process.argv[2]).id)'),
  );
  const ids = new Set((await Promise.all(starts)).map(({ stdout }) => stdout.trim()));
  expect([...ids]).toEqual([machineIdentity(workspace.home).id]);
  expect(readdirSync(workspace.home)).toEqual(['machine-id']);
});

test('a given name is remembered, and a blank one refused', () => {
  const { id } = machineIdentity(workspace.home, 'Büro');
  expect(() => machineIdentity(workspace.home, ' ')).toThrow(/machine name/);
  expect(machineIdentity(workspace.home)).toEqual({ id, name: 'Büro' });
});

test('the fingerprint holds only what is allowed, and explains each gap', async () => {
  const machine = await fingerprint();
  expect(machineSchema.parse(machine)).toEqual(machine);
  expect(machine.name).toMatch(/^machine-[0-9a-f]{6}$/);
  expect(machine.versions).toMatchObject({ ollama: '0.24.0', onnxruntime: expect.stringMatching(/^1\.\d+/) });
  for (const secret of [hostname(), userInfo().username, workspace.home])
    expect(JSON.stringify({ ...machine, os: null, versions: null })).not.toContain(`"${secret}"`);
  expect('gpus' in machine.unknown).toBe(machine.gpus === null);
  expect(conditionsSchema.safeParse(await takeConditions()).success).toBe(true);
});

test('a probe that never answers is given up', async () => {
  expect(await probe(() => new Promise(() => {}), 1)).toEqual({
    value: null,
    unknown: 'the probe took too long',
  });
});

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test("NVIDIA's figures replace those of the PCI bus, whose window is no VRAM", async () => {
    install('nvidia-smi', 'echo "24564, 570.86.15, NVIDIA GeForce RTX 4090"');
    gpu.mockResolvedValueOnce([
      { vendor: 'NVIDIA Corporation', model: 'AD102', vram: 256 },
      { vendor: 'Intel Corporation', model: 'UHD 770', vram: 256 },
    ]);
    expect((await fingerprint()).gpus).toEqual([
      { vendor: 'NVIDIA', model: 'NVIDIA GeForce RTX 4090', vramBytes: 24564 * 2 ** 20, driver: '570.86.15' },
      { vendor: 'Intel Corporation', model: 'UHD 770', vramBytes: null, driver: null },
    ]);
  });

  test('a broken driver leaves the GPUs unknown, not absent', async () => {
    install('nvidia-smi', 'echo "Driver/library version mismatch"; exit 18');
    expect(await fingerprint()).toMatchObject({ gpus: null, unknown: { gpus: 'the probe failed' } });
  });

  test('the sleep inhibitor ends when its process is killed', async () => {
    install(
      'systemd-inhibit',
      `while [ "$1" != cat ]; do shift; done; "$@"; touch ${workspace.path('ended')}`,
    );
    await expect(
      runWith('awake.ts', 'm.keepAwake(); process.kill(process.pid, "SIGKILL")'),
    ).rejects.toThrow();
    await expect.poll(() => existsSync(workspace.path('ended')), { timeout: 30_000 }).toBe(true);
  });
});
