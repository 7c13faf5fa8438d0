import { execFile } from 'node:child_process';
import { COMMAND } from '../support/workspace.ts';

/** Like a workspace's `run`, through a wrapper such as `sh -c 'ulimit …'`. */
export function confined(user, wrapper) {
  const [program, ...before] = [...wrapper, process.execPath, COMMAND];
  // The cache of compiled code is shared by all tests, and must not get files that were cut short.
  const { NODE_COMPILE_CACHE, ...env } = user.environment;
  return (...args) =>
    new Promise((resolve) => {
      const options = { cwd: user.dir, env, maxBuffer: Infinity };
      execFile(program, [...before, ...args], options, (error, stdout, stderr) =>
        resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
    });
}
