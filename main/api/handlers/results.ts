import { z } from 'zod';
import { resultColumns, withJoinable } from '../../analysis/columns.ts';
import { correctionNotices, presentColumns } from '../../analysis/present.ts';
import { correctionsOf, type Results, resultsOf } from '../../analysis/results.ts';
import type { Grading } from '../../base/cells.ts';
import { isJsonObject } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import { createLocale } from '../../document/locale.ts';
import type { Presentation } from '../../protocols/protocol.ts';
import { handler, langInput, runInput } from '../handler.ts';
import { gradingInput, viewOf } from '../views.ts';

/** `analysis` names an earlier analysis by its number; `join` adds the runs that complete the table. */
const selection = {
  run: runInput,
  ...gradingInput,
  join: z.boolean().default(false),
};

export const handlers = {
  results: handler(selection, (context, input): Results & { joined?: string[] } => {
    const view = viewOf(context, input.run, input);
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
      const view = viewOf(context, input.run, input);
      const views = input.join ? withJoinable(view, input.asRecorded) : [view];
      const locale = createLocale(input.lang);
      const presented = presentColumns(view, resultColumns(views), locale);
      const overview = [
        ...views.flatMap((member) => correctionNotices(member, locale)),
        ...presented.overview,
      ];
      const { analysis, asRecorded } = input;
      const shown = { ...presented, overview };
      const isNewest = analysis === undefined && !asRecorded;
      return {
        ...(isNewest ? shown : underGrading(shown, { analysis, asRecorded })),
        title: view.prose.title,
        runs: views.map(({ run }) => run.id),
      };
    },
  ),
};

/** Each figure then opens the cells as that grading has them. */
function underGrading<T>(presented: T, grading: Grading): T {
  return JSON.parse(JSON.stringify(presented), (key, value: unknown) =>
    key === 'query' && isJsonObject(value) ? { ...value, grading } : value,
  ) as T;
}
