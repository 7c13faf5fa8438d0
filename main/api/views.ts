import { findRun, statusOf } from '../analysis/history.ts';
import { viewRun, type RunView } from '../analysis/run-view.ts';
import type { Context } from './context.ts';

/** A large run's cells take hundreds of megabytes. */
const CACHED_VIEWS = 3;

/** A run by its id or a unique prefix of it. */
export function viewOf(context: Context, prefix: string): RunView {
  const views = context.kept(noViews);
  const records = context.notebook();
  const run = findRun(records, prefix);
  const state = [statusOf(records, run), records.head(run.id).seq, records.historyVersion()].join();
  const cached = views.get(run.id);
  const current = cached?.state === state ? cached : { state, view: viewRun(records, run) };
  views.delete(run.id);
  views.set(run.id, current);
  for (const oldest of [...views.keys()].slice(0, -CACHED_VIEWS)) views.delete(oldest);
  return current.view;
}

function noViews(): Map<string, { state: string; view: RunView }> {
  return new Map();
}
