import { z } from 'zod';
import { countCells } from '../../analysis/cells.ts';
import { resultColumns, withJoinable } from '../../analysis/columns.ts';
import { resultsOf, type Results } from '../../analysis/results.ts';
import { viewRun, type RunView } from '../../analysis/run-view.ts';
import { badInput } from '../../base/errors.ts';
import { at } from '../../base/lists.ts';
import { createLocale } from '../../document/locale.ts';
import type { Presentation } from '../../protocols/protocol.ts';
import type { Context } from '../context.ts';
import { handler, langInput, runInput } from '../handler.ts';
import { viewOf } from '../views.ts';

export const handlers = {
  /** `analysis` names an earlier analysis by its number; `join` adds the runs that complete the table. */
  results: handler(
    { run: runInput, analysis: z.int().optional(), join: z.boolean().default(false) },
    (context, input): Results & { joined?: string[] } => {
      const view = viewUnder(context, input);
      if (!input.join) return resultsOf(view);
      const views = withJoinable(view);
      const { summary, graderSummary, rig, runs, measuredAt } = at(resultColumns(views), 0);
      return {
        ...resultsOf(view),
        ...summary,
        status: views.find(({ status }) => status !== 'complete')?.status ?? 'complete',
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
      const view = viewUnder(context, input);
      const views = input.join ? withJoinable(view) : [view];
      const presented = view.protocol.present(resultColumns(views), view.prose, createLocale(input.lang));
      return { ...presented, title: view.prose.title, runs: views.map(({ run }) => run.id) };
    },
  ),
};

function viewUnder(context: Context, { run, analysis }: { run: string; analysis?: number }): RunView {
  const newest = viewOf(context, run);
  if (analysis === undefined) return newest;
  const earlier = newest.analyses.find(({ number }) => number === analysis);
  if (earlier) return viewRun(newest.records, newest.run, earlier);
  const numbers = newest.analyses.map(({ number }) => number).join(', ') || 'none yet';
  throw badInput(`The run has no analysis ${analysis}.`, `It has: ${numbers}.`);
}
