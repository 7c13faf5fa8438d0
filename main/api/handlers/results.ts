import { z } from 'zod';
import { resultColumns, withJoinable } from '../../analysis/columns.ts';
import { correctionNotices, presentColumns } from '../../analysis/present.ts';
import { joinedResults, type Results, resultsOf } from '../../analysis/results.ts';
import { createLocale } from '../../document/locale.ts';
import { withQueries } from '../../document/walk.ts';
import type { Presentation } from '../../protocols/protocol.ts';
import { type BudgetOffer, budgetOffer } from '../budget.ts';
import { handler, langInput, runInput } from '../handler.ts';
import { withFolders } from '../trained.ts';
import { gradingInput, viewOf } from '../views.ts';

/** `analysis` names an earlier analysis by its number; `join` adds the runs that complete the table. */
const selection = {
  run: runInput,
  ...gradingInput,
  join: z.boolean().default(false),
};

export const handlers = {
  results: handler(
    { ...selection, allPairs: z.boolean().default(false) },
    (context, input): Results & { joined?: string[] } => {
      const view = viewOf(context, input.run, input);
      return withFolders(
        context,
        view,
        input.join
          ? joinedResults(view, withJoinable(view, input.asRecorded), input.allPairs)
          : resultsOf(view),
      );
    },
  ),

  budgetOffer: handler({ run: runInput, lang: langInput }, (context, { run, lang }): BudgetOffer | null =>
    budgetOffer(viewOf(context, run), createLocale(lang)),
  ),

  /** A run's results as document blocks. Its overview begins with the lead. */
  presentation: handler(
    { ...selection, lang: langInput },
    (context, input): Presentation & { title: string; runs: string[] } => {
      const view = viewOf(context, input.run, input);
      const views = input.join ? withJoinable(view, input.asRecorded) : [view];
      const locale = createLocale(input.lang);
      const presented = presentColumns(view, resultColumns(views), locale);
      const overview = [
        ...views.flatMap((member) => correctionNotices(member, locale)),
        ...presented.lead,
        ...presented.overview,
      ];
      const { analysis, asRecorded } = input;
      const shown = { ...presented, lead: [], overview };
      const isNewest = analysis === undefined && !asRecorded;
      return {
        ...(isNewest
          ? shown
          : withQueries(shown, (query) => ({ ...query, grading: { analysis, asRecorded } }))),
        title: view.prose.title,
        question: view.prose.question ?? presented.question,
        runs: views.map(({ run }) => run.id),
      };
    },
  ),
};
