import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The environment of a user's shell: without the pinned Node and the settings that npm gives its scripts. */
export function shellEnvironment(env) {
  const PATH = env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const own = Object.entries(env).filter(
    ([name]) => !/^npm_(command|lifecycle|package|config_(local_|global_)?prefix|config_loglevel)/.test(name),
  );
  return { ...Object.fromEntries(own), PATH: PATH.join(delimiter) };
}

/** The Node that a user's shell would start. */
export const SYSTEM_NODE = shellEnvironment(process.env)
  .PATH.split(delimiter)
  .map((folder) => join(folder, process.platform === 'win32' ? 'node.exe' : 'node'))
  .find((path) => existsSync(path));
