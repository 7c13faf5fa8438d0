import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** npm hands its options down to scripts. Those of `npm install -g` or `npm pack --json` are not meant for us. */
const OUTER_OPTIONS = /^npm_config_(global|location|prefix|omit|dry_run|json|allow_scripts)$/i;

/** Runs npm in the checkout, and exits if it fails. It prints on stderr, as stdout may be someone's JSON. */
export function npm(command) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_OPTIONS.test(name)));
  const { status } = spawnSync(`npm ${command}`, { cwd: ROOT, env, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
