import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder with the default notebook, this machine's id, the measuring leases and downloads. */
export function rigbookHome(env: NodeJS.ProcessEnv): string {
  if (env.RIGBOOK_HOME) return resolve(env.RIGBOOK_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Rigbook');
  if (process.platform === 'win32')
    return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Rigbook');
  return join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'rigbook');
}
