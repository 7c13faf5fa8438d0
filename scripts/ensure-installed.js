// Lets `npm start` and `npm test` work in a fresh clone, and after a pull that changed the dependencies.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);

function packagesIn(file) {
  const url = new URL(file, root);
  return existsSync(url) ? JSON.parse(readFileSync(url, 'utf8')).packages : {};
}

const installed = packagesIn('node_modules/.package-lock.json');
const isCurrent = Object.entries(packagesIn('package-lock.json')).every(
  ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
);

if (!isCurrent) {
  console.error('Installing dependencies…');
  const { status } = spawnSync('npm ci --include=dev --include=optional', {
    cwd: root,
    shell: true,
    stdio: 'inherit',
    // ONNX Runtime's install script fetches CUDA libraries from outside npm; docs/onnx.md says how to opt in.
    env: { ONNXRUNTIME_NODE_INSTALL: 'skip', ...process.env },
  });
  process.exit(status ?? 1);
}
