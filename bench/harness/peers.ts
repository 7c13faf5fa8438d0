import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/**
 * A folder in the user's cache, which `install` fills the first time. `name` should hold the versions.
 * Peers never enter Rigbook's own dependencies.
 */
export function peerFolder(name: string, install: (folder: string) => void): string {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'rigbook-bench', name);
  const mark = join(folder, 'installed');
  if (existsSync(mark)) return folder;
  console.error(`Installing ${name} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  install(folder);
  writeFileSync(mark, '');
  return folder;
}

/** The folder whose `node_modules` holds this version of a package. */
export function npmPeer(name: string, version: string): string {
  return peerFolder(`${name.replace(/^@/, '').replace('/', '-')}-${version}`, (folder) => {
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies: { [name]: version } }));
    // `npm run` passes on Rigbook's own folder as the place to install into.
    execSync('npm install --prefix . --ignore-scripts --no-audit --no-fund', {
      cwd: folder,
      stdio: ['ignore', 2, 2],
    });
  });
}

/** The interpreter of a virtual environment with these packages. */
export function pythonPeer(name: string, packages: readonly string[]): string {
  const onWindows = process.platform === 'win32';
  const pythonIn = (folder: string): string => join(folder, onWindows ? 'Scripts/python.exe' : 'bin/python');
  return pythonIn(
    peerFolder(name, (folder) => {
      execFileSync(onWindows ? 'python' : 'python3', ['-m', 'venv', folder], { stdio: ['ignore', 2, 2] });
      execFileSync(pythonIn(folder), ['-m', 'pip', 'install', '--quiet', ...packages], {
        stdio: ['ignore', 2, 2],
      });
    }),
  );
}
