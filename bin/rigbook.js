#!/usr/bin/env node
// Starts Rigbook under its pinned Node, whichever Node started this file, so that a measurement does not
// depend on how it was started. It must itself run on Node 20.
import { spawn } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const OLDEST_MAJOR = 24;
const cli = new URL('../out/main/cli.js', import.meta.url);

function pinnedNode() {
  try {
    const folder = dirname(createRequire(import.meta.url).resolve('node/package.json'));
    return realpathSync(join(folder, 'bin', process.platform === 'win32' ? 'node.exe' : 'node'));
  } catch {
    return null;
  }
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

function launchUnder(node) {
  // The child watches the channel, and ends when this process is killed.
  const child = spawn(node, [fileURLToPath(cli), ...process.argv.slice(2)], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, RIGBOOK_LAUNCHED: '1' },
  });
  // On Windows the console sends Ctrl-C to the child too, and kill() would end it outright.
  const passOn = (signal) => process.platform === 'win32' || child.kill(signal);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, passOn);
  child.on('error', (error) => fail(`Rigbook's own Node could not be started: ${error.message}`));
  child.on('exit', (status) => process.exit(status ?? 1));
}

if (!existsSync(cli)) fail('Rigbook is not built yet. Run `npm run build` in its folder.');
const pinned = pinnedNode();
if (pinned && pinned !== realpathSync(process.execPath)) launchUnder(pinned);
else if (parseInt(process.versions.node, 10) >= OLDEST_MAJOR) await import(cli.href);
else {
  fail(
    `Rigbook needs Node ${OLDEST_MAJOR} or later, and the copy that it brings was not installed.\n` +
      'Install Rigbook again with optional dependencies and install scripts allowed, or use a newer Node.',
  );
}
