import { existsSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { serveWorkspace } from '../../support/browser.ts';
import { createWorkspace } from '../../support/workspace.ts';

// No display on any platform, and no download should one be found after all.
const workspace = createWorkspace({
  env: { DISPLAY: '', WAYLAND_DISPLAY: '', SSH_CONNECTION: 'test', ELECTRON_SKIP_BINARY_DOWNLOAD: '1' },
});
afterAll(() => workspace.remove());

test('without a display or a terminal it measures the demo once, shows it, and exits', async () => {
  const report = workspace.path('home/demo/report.html');
  for (const start of ['first', 'second']) {
    const { status, stdout, stderr } = await workspace.run();
    expect(status, `${start} start: ${stderr}`).toBe(0);
    expect(stderr).toContain('There is no display');
    expect(stdout).toContain('trained-on-names');
    expect(stdout).toContain(report);
  }
  expect(existsSync(report)).toBe(true);
  expect(await workspace.json('runs')).toHaveLength(1);
});

test('serve ends with status 0 on Ctrl-C', async () => {
  const server = await serveWorkspace(workspace, '--host', 'http://user:secret@gpu-box.invalid:1');
  expect((await server.call('app')).host).toBe('http://gpu-box.invalid:1');
  expect((await server.close('SIGINT')).status).toBe(0);
});

test.each([
  [['rnu', 'rig.yaml', '--reason', 'x'], 'Did you mean "run"?'],
  [['--jsno'], 'no option "--jsno"'],
  [['serve', '--port', '70000'], '65535'],
])('%j is bad input', async (args, words) => {
  expect(await workspace.run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
});
