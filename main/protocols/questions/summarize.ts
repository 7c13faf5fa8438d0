import { member } from '../../base/json.ts';
import { keptIn } from '../../base/lists.ts';
import { reversed } from '../../estimates/compare.ts';
import { finder } from '../../estimates/estimate.ts';
import type { Measure, Measures } from '../../estimates/shapes.ts';
import { setupRigs } from '../chat/setups.ts';
import type { ChatSummary } from '../chat/shapes.ts';
import type { Concluded } from '../chat/summarize.ts';
import { type QuestionCell, type QuestionsRig, type Score, sourceSpans, type Summary } from './shapes.ts';

export const PASSED: Measure = {
  id: 'passed',
  fields: ['rate'],
  title: ['Right', 'Richtig'],
  unit: 'share',
  hits: { grade: { passed: [true] } },
  claims: {
    better: 'high',
    does: [
      ['gets # of the answers right', 'beantwortet # der Fragen richtig'],
      ['gets # right', 'hat # richtig'],
    ],
  },
};

export const MEASURES: Measures = {
  list: [
    PASSED,
    { id: 'wrong', title: ['Wrong', 'Falsch'], unit: 'count', hits: { grade: { outcome: ['wrong'] } } },
    {
      id: 'unreadable',
      title: ['Unreadable', 'Nicht lesbar'],
      unit: 'count',
      hits: { grade: { outcome: ['unreadable'] } },
    },
  ],
  counted: { statuses: ['done', 'truncated'] },
  ownSource: ['own questions', 'eigene Fragen'],
  // No query reaches into the checks of a grade.
  select: ({ keys }) => (keys[1] === 'checks' ? { statuses: ['done', 'truncated'], grade: undefined } : {}),
};

export function taskOf(rig: QuestionsRig): (cell: Pick<QuestionCell, 'source' | 'position'>) => string {
  const spans = new Map(sourceSpans(rig).map((span) => [span.source, span]));
  return ({ source, position }) => `${spans.get(source)?.taskOf(position)} ${source}`;
}

export function summarize(
  rig: QuestionsRig,
  cells: Iterable<QuestionCell>,
  concluded: () => Concluded,
): Omit<Summary, keyof ChatSummary> {
  const setups = setupRigs(rig);
  const examples = new Map<string, Summary['examples'][number]>();
  const checks = new Map<string, Score['checks']>();
  const checksAt = (subject: string, variant: string, source: string): Score['checks'] =>
    keptIn(checks, JSON.stringify([subject, variant, source]), () =>
      Object.fromEntries(
        (setups.get(variant) ?? rig).analysis.checks.map(({ name }) => [
          name,
          { passed: 0, unreadable: 0, of: 0 },
        ]),
      ),
    );
  for (const { subject, variant, source, item, pass, status, grade } of cells) {
    const outcome = grade?.outcome;
    if (outcome) keptIn(examples, outcome, () => ({ subject, source, item, variant, pass, outcome }));
    for (const [name, tally] of Object.entries(checksAt(subject, variant, source))) {
      const verdict = member(grade?.checks, name);
      if (verdict || status === 'truncated') tally.of++;
      if (verdict === 'pass') tally.passed++;
      if (verdict === 'unreadable') tally.unreadable++;
    }
  }
  const { estimates, claims, series } = concluded();
  const find = finder(estimates);
  return {
    scores: series.flatMap(({ subject, variant, totals }) =>
      [...totals].map(([source, { wrong = 0, unreadable = 0, truncated = 0, ungraded = 0 }]): Score => {
        const place = { subject, variant, source };
        const { k = 0, n = 0, value = null, valueReason, interval = null } = find(PASSED.id, place) ?? {};
        const rate = { rate: value, ...(valueReason && { rateReason: valueReason }), interval };
        return {
          ...place,
          passed: k,
          of: n,
          ...rate,
          wrong,
          unreadable,
          truncated,
          ungraded,
          checks: checksAt(subject, variant, source),
        };
      }),
    ),
    // Each pair both ways, so that a script or an article finds the one that it asks for.
    differences: claims.flatMap(({ subject, against, variant, source, difference, interval, rows }) => {
      const one = { subject, against, variant, source, rows, difference, interval };
      return [one, { ...reversed(one), subject: against, against: subject }];
    }),
    sources: sourceSpans(rig).map(({ source, rows, tasks }) => ({ source, rows, tasks })),
    examples: (['wrong', 'right', 'unreadable'] as const).flatMap((outcome) => examples.get(outcome) ?? []),
  };
}
