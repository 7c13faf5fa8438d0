// Lets `npm start` and `npm test` work in a fresh clone, and after a pull that changed the dependencies.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NODE_PACKAGE } from '../bin/pinned-node.js';
import { npm, ROOT } from './npm.js';

function packagesIn(file) {
  const path = join(ROOT, file);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

const installed = packagesIn('node_modules/.package-lock.json');

function isCurrent([path, { version, optional }]) {
  if (path === '') return true;
  if (installed[path] || !optional) return installed[path]?.version === version;
  // Other platforms' packages are rightly absent, but this one's Node is needed.
  return path !== `node_modules/${NODE_PACKAGE}` || existsSync(join(ROOT, path));
}

if (!Object.entries(packagesIn('package-lock.json')).every(isCurrent)) {
  console.error('Installing dependencies…');
  // The only install script is ONNX Runtime's, which fetches CUDA libraries from outside npm. npm's warnings
  // would be about the system's Node, which runs none of these packages.
  npm('ci --include=dev --include=optional --ignore-scripts --prefer-offline --loglevel=error');
}
