import { spawn } from 'node:child_process';
import { pinnedNode } from '../../../bin/pinned-node.js';
import { rigbookHome } from '../../install/home.ts';
import { lastingCopy } from '../../install/lasting-copy.ts';
import { entryPath, packagePath } from '../../install/layout.ts';

export interface ServerProcess {
  url: Promise<string>;
  stop: () => void;
}

/** `process.execPath` is Electron here, under whose allocator ONNX Runtime crashes. */
function plainNode(env: NodeJS.ProcessEnv): string {
  return env.RIGBOOK_NODE || (pinnedNode() ?? 'node');
}

function urlIn(output: string): string | undefined {
  try {
    return (JSON.parse(output) as { url?: string }).url;
  } catch {
    return undefined;
  }
}

/** Starts `rigbook serve`. It ends when its input closes, so it cannot outlive a crashed window. */
export function startServerProcess(env: NodeJS.ProcessEnv, onLost: (message: string) => void): ServerProcess {
  const options = JSON.parse(env.RIGBOOK_SERVE_OPTIONS ?? '[]') as string[];
  // Another AppImage, such as an editor, passes its variables on too.
  const isMounted = env.APPIMAGE && env.APPDIR && packagePath().startsWith(env.APPDIR);
  const root = isMounted ? lastingCopy(packagePath(), env.APPIMAGE ?? '', rigbookHome(env)) : packagePath();
  const lasting = (path: string): string => path.replace(packagePath(), () => root);
  const child = spawn(
    lasting(plainNode(env)),
    [lasting(entryPath('cli')), 'serve', '--json', '--until-input-ends', ...options],
    {
      env,
      windowsHide: true,
    },
  );
  const output = { stdout: '', stderr: '' };
  let wanted = true;
  child.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (output.stderr = (output.stderr + text).slice(-2000)));
  child.on('error', (error) => {
    wanted = false;
    onLost(`Node.js could not be started: ${error.message}. Run "npm install", then start Rigbook again.`);
  });
  child.on('close', () => {
    if (wanted)
      onLost(`Rigbook's server ended. Runs in progress go on.\n\n${output.stderr || output.stdout}`);
  });
  return {
    url: new Promise((resolve) => {
      child.stdout.setEncoding('utf8').on('data', (text: string) => {
        const url = urlIn((output.stdout += text));
        if (url) resolve(url);
      });
    }),
    stop: () => {
      wanted = false;
      child.stdin.end();
    },
  };
}
