import { join, resolve } from 'node:path';
import { findRun, statusOf } from '../analysis/history.ts';
import { viewRun, type RunView } from '../analysis/run-view.ts';
import { rigbookHome } from '../install/home.ts';
import { machineIdentity } from '../machine/identity.ts';
import { isLeasedFor } from '../notebook/lease.ts';
import { openNotebook, type Notebook } from '../notebook/notebook.ts';
import { placementWarning } from '../notebook/placement.ts';
import type { Downloads } from '../rig/files.ts';
import type { Bench, Progress } from '../runner/bench.ts';
import { createCellBrowser, type BrowsedRun } from './app/cell-browser.ts';
import { createPulls, type Pulls } from './editor/pulls.ts';

export type { Progress };

/** A large run's cells take hundreds of megabytes. */
const CACHED_VIEWS = 3;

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
  /** A run by its id or a unique prefix of it. */
  view(run: string): RunView;
  /** The same run for the screen, read a piece at a time. */
  browse: (run: string) => BrowsedRun;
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

  const views = new Map<string, { state: string; view: RunView }>();
  const view = (prefix: string): RunView => {
    const records = notebook();
    const run = findRun(records, prefix);
    const state = [statusOf(records, run), records.head(run.id).seq, records.historyVersion()].join();
    const cached = views.get(run.id);
    const current = cached?.state === state ? cached : { state, view: viewRun(records, run) };
    views.delete(run.id);
    views.set(run.id, current);
    for (const oldest of [...views.keys()].slice(0, -CACHED_VIEWS)) views.delete(oldest);
    return current.view;
  };

  const pulls = createPulls();
  return {
    home,
    env,
    host: options.host || env.OLLAMA_HOST || null,
    signal: options.signal ?? new AbortController().signal,
    onProgress,
    onDownload: (file, bytes, totalBytes) => onProgress({ phase: 'download', file, bytes, totalBytes }),
    notebookFile,
    notebook,
    view,
    browse: createCellBrowser(notebook),
    pulls,
    close() {
      pulls.close();
      opened?.close();
    },
  };
}

export function benchOf(context: Context): Bench {
  const { home, host, env, signal, onProgress } = context;
  return { notebook: context.notebook(), home, host, env, signal, onProgress };
}
