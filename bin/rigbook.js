#!/usr/bin/env node
// Starts Rigbook under its pinned Node, whichever Node started this file, so that a measurement does not
// depend on how it was started. It must itself run on Node 20.
import { existsSync, realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { pinnedNode } from './pinned-node.js';

const OLDEST_MAJOR = 24;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const cli = new URL('../out/main/cli.js', import.meta.url);

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Ends with the child. It returns only if the child cannot start, and then gives the reason. */
async function launchUnder(node) {
  const { spawn } = await import('node:child_process');
  let child;
  let wasStopped = false;
  const passOn = (signal) => {
    wasStopped = true;
    // On Windows the console sends Ctrl-C to the child too, and kill() would end it outright.
    if (process.platform !== 'win32') child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  const error = await new Promise((_never, reject) => {
    // The child watches the channel, and ends when this process is killed.
    child = spawn(node, [fileURLToPath(cli), ...process.argv.slice(2)], {
      stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
      env: { ...process.env, RIGBOOK_LAUNCHED: '1' },
    });
    child.on('error', reject).on('exit', (status, signal) => {
      if (status !== null || wasStopped) process.exit(status ?? 1);
      fail(
        `Rigbook was ended by ${signal}. All that was stored is safe, and \`rigbook resume\` continues a run.`,
      );
    });
  }).catch((reason) => reason);
  for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  return `does not start here (${error.code})`;
}

async function runHere(trouble) {
  if (parseInt(process.versions.node, 10) >= OLDEST_MAJOR) return import(cli.href);
  fail(
    `Rigbook needs Node ${OLDEST_MAJOR} or later. This is ${process.version}, and the Node that Rigbook brings ${trouble}.\n` +
      'Use a newer Node, or install Rigbook again with --include=optional.',
  );
}

if (!existsSync(cli)) fail('Rigbook is not built yet. Run `npm ci && npm run build` in its folder.');
const pinned = pinnedNode();
if (pinned === realpathSync(process.execPath)) await import(cli.href);
else await runHere(pinned ? await launchUnder(pinned) : 'is not installed');
