// npm runs this before it packs Rigbook, or installs it from a folder or a git URL: those need the build.
// It also runs it after `npm ci` in the checkout, which must not depend on a build.
import { realpathSync } from 'node:fs';
import { npm, ROOT } from './npm.js';

const { env } = process;
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';

// npm prepares a git clone with an `npm install` that inherits -g. That one takes over the folder into which
// the outer install is still unpacking, and would leave a broken command behind.
if (isGlobal && env._PACOTE_NO_PREPARE_) {
  console.error(
    'npm cannot install a package that needs a build globally from a git URL. Pack it first:\n' +
      '  npm pack GIT-URL\n' +
      '  npm install --global --ignore-scripts ./rigbook-*.tgz',
  );
  process.exit(1);
}

const installsOwnDependencies =
  ['ci', 'install'].includes(env.npm_command) &&
  !isGlobal &&
  realpathSync(env.npm_config_local_prefix ?? ROOT) === realpathSync(ROOT);

if (!installsOwnDependencies) {
  await import('./ensure-installed.js');
  npm('run -s build');
}
