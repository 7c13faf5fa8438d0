import { z } from 'zod';
import { countCells } from '../../analysis/cells.ts';
import { machineLabel, resultColumns, withJoinable } from '../../analysis/columns.ts';
import { findRun, statusOf } from '../../analysis/history.ts';
import { resultsOf, type Results } from '../../analysis/results.ts';
import { viewRun, type RunView } from '../../analysis/run-view.ts';
import { badInput } from '../../base/errors.ts';
import { at } from '../../base/lists.ts';
import type { RecordOf, RunStatus } from '../../base/records.ts';
import { shortId } from '../../base/short-id.ts';
import type { Records } from '../../base/store.ts';
import { createLocale } from '../../document/locale.ts';
import type { Presentation } from '../../protocols/protocol.ts';
import type { Context } from '../context.ts';
import { handler, langInput, runInput } from '../handler.ts';

export interface RunListing {
  run: string;
  study: string;
  status: RunStatus;
  kind: string;
  startedAt: string;
  machine: string;
  rigHash: string;
  subjects: string[];
  planned: number;
}

export function listingOf(records: Records, run: RecordOf<'run'>): RunListing {
  return {
    run: run.id,
    study: run.study,
    status: statusOf(records, run),
    kind: run.rig.kind,
    startedAt: run.at,
    machine: machineLabel(run, run.lock === null ? null : records.find('lock', run.lock)),
    rigHash: run.rig.hash,
    subjects: run.subjects,
    planned: run.planned,
  };
}

export const handlers = {
  /** Newest first. */
  runs: handler({ study: z.string().optional() }, (context, { study }): RunListing[] => {
    const notebook = context.notebook();
    return notebook
      .list('run', study)
      .reverse()
      .map((run) => listingOf(notebook, run));
  }),

  /** `analysis` names an earlier analysis by its number; `join` adds the runs that complete the table. */
  results: handler(
    { run: runInput, analysis: z.int().optional(), join: z.boolean().default(false) },
    (context, input): Results & { joined?: string[] } => {
      const view = viewOf(context, input);
      if (!input.join) return resultsOf(view);
      const views = withJoinable(view);
      const { summary, graderSummary, rig, runs, measuredAt } = at(resultColumns(views), 0);
      return {
        ...resultsOf(view),
        ...summary,
        cells: countCells(views.flatMap((member) => member.cells())),
        beforeOverrules: graderSummary,
        notMeasured: rig.roster.map(({ name }) => name).filter((name) => !measuredAt.has(name)),
        joined: runs,
      };
    },
  ),

  /** A run's results as document blocks. */
  presentation: handler(
    { run: runInput, lang: langInput, analysis: z.int().optional(), join: z.boolean().default(false) },
    (context, input): Presentation & { title: string; runs: string[] } => {
      const view = viewOf(context, input);
      const views = input.join ? withJoinable(view) : [view];
      const presented = view.protocol.present(resultColumns(views), view.prose, createLocale(input.lang));
      return { ...presented, title: view.prose.title, runs: views.map(({ run }) => run.id) };
    },
  ),

  /** Asks the run's process to seal it and end. It can be resumed. */
  stop: handler({ run: runInput }, (context, input): { run: string } => {
    const notebook = context.notebook();
    const run = findRun(notebook, input.run);
    const status = statusOf(notebook, run);
    if (status !== 'running')
      throw badInput(`Run ${shortId(run.id)} is ${status}, not running.`, 'There is nothing to stop.');
    notebook.requestStop(run.id);
    return { run: run.id };
  }),
};

function viewOf(context: Context, { run, analysis }: { run: string; analysis?: number }): RunView {
  const newest = context.view(run);
  if (analysis === undefined) return newest;
  const earlier = newest.analyses.find(({ number }) => number === analysis);
  if (earlier) return viewRun(newest.records, newest.run, earlier);
  const numbers = newest.analyses.map(({ number }) => number).join(', ') || 'none yet';
  throw badInput(`The run has no analysis ${analysis}.`, `It has: ${numbers}.`);
}
