import { join, resolve } from 'node:path';
import { rigbookHome } from '../install/home.ts';
import { machineIdentity } from '../machine/identity.ts';
import { isLeasedFor } from '../notebook/lease.ts';
import { openNotebook, type Notebook } from '../notebook/notebook.ts';
import { placementWarning } from '../notebook/placement.ts';
import type { Downloads } from '../rig/files.ts';
import type { Bench, Progress } from '../runner/bench.ts';
import { createPulls, type Pulls } from './editor/pulls.ts';

export type { Progress };

export interface ContextOptions {
  env: NodeJS.ProcessEnv;
  notebook?: string;
  host?: string;
  /** A new name for this machine. */
  machine?: string;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onWarning?: (warning: string) => void;
}

/** What every handler works in. The notebook opens when it is first needed. */
export interface Context extends Omit<Bench, 'notebook'>, Downloads {
  notebookFile: string;
  notebook(): Notebook;
  /** What `create` made for this context. A cache is kept so, and only the commands that use it load its code. */
  kept<T>(create: (context: Context) => T): T;
  pulls: Pulls;
  close(): void;
}

export function createContext(options: ContextOptions): Context {
  const { env, onProgress = () => {} } = options;
  const home = rigbookHome(env);
  const notebookFile = resolve(options.notebook ?? join(home, 'notebook.sqlite'));
  if (options.machine !== undefined) machineIdentity(home, options.machine);

  let opened: Notebook | undefined;
  const notebook = (): Notebook => {
    if (opened) return opened;
    const warning = placementWarning(notebookFile);
    if (warning !== null) options.onWarning?.(warning);
    return (opened = openNotebook(notebookFile, (run) => isLeasedFor(home, run)));
  };

  const made = new Map<object, unknown>();
  const pulls = createPulls();
  const context: Context = {
    home,
    env,
    host: options.host || env.OLLAMA_HOST || null,
    signal: options.signal ?? new AbortController().signal,
    onProgress,
    onDownload: (file, bytes, totalBytes) => onProgress({ phase: 'download', file, bytes, totalBytes }),
    notebookFile,
    notebook,
    kept<T>(create: (context: Context) => T): T {
      if (!made.has(create)) made.set(create, create(context));
      return made.get(create) as T;
    },
    pulls,
    close() {
      pulls.close();
      opened?.close();
    },
  };
  return context;
}

export function benchOf(context: Context): Bench {
  const { home, host, env, signal, onProgress } = context;
  return { notebook: context.notebook(), home, host, env, signal, onProgress };
}
