import { z } from 'zod';
import { statusOf } from '../../analysis/history.ts';
import { judgeSample, promptOf, ratingsOf } from '../../analysis/ratings.ts';
import type { RunView } from '../../analysis/run-view.ts';
import { badInput } from '../../base/errors.ts';
import { at } from '../../base/lists.ts';
import { unlessWithheld } from '../../base/rig.ts';
import { handler, runInput } from '../handler.ts';
import { viewOf } from '../views.ts';

/** It holds no verdict of the judge, and names no model or cell. */
export interface RatingTask {
  rated: number;
  of: number;
  /** Null when the sample is done. */
  next: { place: number; prompt: string; words: [pass: string, fail: string] } | null;
}

function taskOf(view: RunView): RatingTask {
  const sample = statusOf(view.records, view.run) === 'running' ? [] : judgeSample(view);
  const ratings = ratingsOf(view);
  const open = sample.filter(
    (one) => !ratings.some(({ cell, judge }) => cell === one.cell.index && judge === one.judge),
  );
  const [next] = open;
  const task = (): RatingTask => ({
    rated: sample.length - open.length,
    of: sample.length,
    next: next ? { place: sample.indexOf(next), prompt: promptOf(view, next), words: next.words } : null,
  });
  return unlessWithheld(task, { rated: 0, of: 0, next: null });
}

export const handlers = {
  /** The next answer of a run's sample, for the author to grade as its judge did. */
  ratingTask: handler({ run: runInput }, (context, { run }) => taskOf(viewOf(context, run))),

  rate: handler(
    { run: runInput, place: z.int(), passes: z.boolean() },
    (context, { run, place, passes }): RatingTask => {
      const view = viewOf(context, run);
      // In order and once each, so that no answer can be skipped or rated again after a look at its cell.
      if (taskOf(view).next?.place !== place)
        throw badInput('This is not the next answer of the sample.', 'Open the sample again.');
      const { cell, judge } = at(judgeSample(view), place);
      context
        .notebook()
        .add('rating', { study: view.run.study, run: view.run.id, cell: cell.index, judge, passes });
      return taskOf(view);
    },
  ),
};
