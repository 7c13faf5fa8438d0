// npm runs this before it packs Rigbook, or installs it from a folder or a git URL: those need the build.
// It also runs it after `npm ci` in the checkout, which must not depend on a build.
import { realpathSync } from 'node:fs';
import { npm, ROOT } from './npm.js';

const { npm_command: command, npm_config_local_prefix: project, npm_config_global: isGlobal } = process.env;
const installsOwnDependencies =
  ['ci', 'install'].includes(command) && !isGlobal && realpathSync(project) === realpathSync(ROOT);

if (!installsOwnDependencies) {
  await import('./ensure-installed.js');
  npm('run -s build');
}
