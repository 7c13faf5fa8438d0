import { unfinished } from '../../base/errors.ts';
import { at } from '../../base/lists.ts';
import type { RowInput, ScoreOutput } from '../../base/rows.ts';
import type { Driver, Job, Outcome } from '../driver.ts';
import { createMatcher, MATCH_LIMIT_SECONDS } from './matcher.ts';
import { baselineIdentity, decodeScore, scored, unscored, wantedLists } from './scoring.ts';
import { compilePattern, type RuleSettings } from './settings.ts';

const TOO_SLOW = {
  code: 'pattern-too-slow',
  message: `The rule's pattern needed more than ${MATCH_LIMIT_SECONDS} s for one row.`,
  remedy: 'Rewrite it without a repetition inside a repetition, such as (a+)+.',
};

/** Scores 1 where a pattern matches a field. */
export const rule: Driver<RuleSettings, RowInput, ScoreOutput> = {
  decode: decodeScore,
  open({ settings }, { signal }) {
    return Promise.resolve({
      identity: baselineIdentity('rule 1', settings, { field: settings.field, pattern: settings.pattern }),
      measure: (job) => measure(settings, job, signal),
      close: () => Promise.resolve(),
    });
  },
};

async function* measure(
  settings: RuleSettings,
  job: Job<RowInput>,
  signal: AbortSignal,
): AsyncIterable<Outcome[]> {
  const match = createMatcher(compilePattern(settings.pattern, settings.ignore_case));
  for await (const cells of wantedLists(job, signal)) {
    const texts = cells.map((cell) => job.input(cell)[settings.field] ?? '');
    const answers = await match(texts);
    const outcomes = answers.map((hit, index) => scored(at(cells, index), at(texts, index), { score: +hit }));
    const stuck = cells[answers.length];
    if (stuck) {
      yield [...outcomes, unscored(stuck, at(texts, answers.length), TOO_SLOW)];
      throw unfinished(`${TOO_SLOW.message} The row is ${stuck.item} of ${stuck.source}.`, TOO_SLOW.remedy);
    }
    yield outcomes;
  }
}
