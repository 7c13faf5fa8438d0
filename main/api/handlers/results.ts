import { z } from 'zod';
import { resultColumns, withJoinable } from '../../analysis/columns.ts';
import { correctionNotices, presentColumns } from '../../analysis/present.ts';
import { correctionsOf, type Results, resultsOf } from '../../analysis/results.ts';
import { viewRun, type RunView } from '../../analysis/run-view.ts';
import { badInput } from '../../base/errors.ts';
import { at } from '../../base/lists.ts';
import { createLocale } from '../../document/locale.ts';
import type { Presentation } from '../../protocols/protocol.ts';
import type { Context } from '../context.ts';
import { handler, langInput, runInput } from '../handler.ts';
import { viewOf } from '../views.ts';

/** `analysis` names an earlier analysis by its number; `join` adds the runs that complete the table. */
const selection = {
  run: runInput,
  analysis: z.int().optional(),
  asRecorded: z.boolean().default(false),
  join: z.boolean().default(false),
};

export const handlers = {
  results: handler(selection, (context, input): Results & { joined?: string[] } => {
    const view = viewUnder(context, input);
    if (!input.join) return resultsOf(view);
    const views = withJoinable(view, input.asRecorded);
    const { counts, summary, graderSummary, rig, runs, measuredAt } = at(resultColumns(views), 0);
    return {
      ...resultsOf(view),
      ...summary,
      ...correctionsOf(views),
      status: views.find(({ status }) => status !== 'complete')?.status ?? 'complete',
      cells: counts,
      beforeOverrules: graderSummary,
      notMeasured: rig.roster.map(({ name }) => name).filter((name) => !measuredAt.has(name)),
      joined: runs,
    };
  }),

  /** A run's results as document blocks. */
  presentation: handler(
    { ...selection, lang: langInput },
    (context, input): Presentation & { title: string; runs: string[] } => {
      const view = viewUnder(context, input);
      const views = input.join ? withJoinable(view, input.asRecorded) : [view];
      const locale = createLocale(input.lang);
      const presented = presentColumns(view, resultColumns(views), locale);
      const overview = [
        ...views.flatMap((member) => correctionNotices(member, locale)),
        ...presented.overview,
      ];
      return { ...presented, overview, title: view.prose.title, runs: views.map(({ run }) => run.id) };
    },
  ),
};

function viewUnder(
  context: Context,
  { run, analysis, asRecorded }: z.output<z.ZodObject<typeof selection>>,
): RunView {
  const newest = viewOf(context, run);
  if (analysis === undefined) return asRecorded ? newest.recorded() : newest;
  const earlier = newest.analyses.find(({ number }) => number === analysis);
  if (earlier) return viewRun(newest.records, newest.run, { asOf: earlier, asRecorded });
  const numbers = newest.analyses.map(({ number }) => number).join(', ') || 'none yet';
  throw badInput(`The run has no analysis ${analysis}.`, `It has: ${numbers}.`);
}
