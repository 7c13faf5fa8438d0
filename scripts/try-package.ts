// Tries a packaged app, given its executable: measures the demo with the Node and native modules inside it,
// then opens the window and waits for it to show that study.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { _electron } from 'playwright-core';
import { NODE_PACKAGE } from '../bin/pinned-node.js';

const isMac = process.platform === 'darwin';
const built = resolve(process.argv[2] ?? '');
const packaged = isMac ? resolve(built, '../../..') : dirname(built);
const scratch = mkdtempSync(join(tmpdir(), 'rigbook-package-'));

try {
  // Inside the checkout, its node_modules would stand in for whatever the package lacks.
  const copy = join(scratch, basename(packaged));
  cpSync(packaged, copy, { recursive: true, verbatimSymlinks: true });
  const app = join(copy, isMac ? 'Contents/Resources/app' : 'resources/app');
  const node = join(
    app,
    'node_modules',
    NODE_PACKAGE,
    'bin',
    process.platform === 'win32' ? 'node.exe' : 'node',
  );
  const env = { ...process.env, RIGBOOK_HOME: join(scratch, 'home') } as Record<string, string>;
  execFileSync(node, [join(app, 'bin/rigbook.js'), 'demo'], { env, stdio: 'inherit' });

  const electron = await _electron.launch({ executablePath: join(copy, relative(packaged, built)), env });
  try {
    const window = await electron.firstWindow();
    await window.getByText('does a guard read the call').first().waitFor();
    await window.screenshot({ path: 'dist/window.png' });
  } finally {
    await electron.close();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}
