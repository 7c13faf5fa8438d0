import { at, distinct, keptIn, stretches, sum } from '../../base/lists.ts';
import type { Resampling } from '../../stats/bootstrap.ts';
import { ratioOf, shareOf, standardResampling, type Term } from '../../stats/shares.ts';
import { setupRigs } from '../chat/setups.ts';
import {
  type QuestionCell,
  type QuestionsRig,
  type Score,
  type ScoreDifference,
  type SourceSpan,
  sourceSpans,
  type Summary,
} from './shapes.ts';

/** One model's cells in one setup, by row. */
interface Folded {
  subject: string;
  variant: string;
  passed: Uint16Array;
  graded: Uint16Array;
  /** By source. */
  counts: Map<string, Pick<Score, 'wrong' | 'unreadable' | 'ungraded' | 'checks'>>;
}

export function summarize(rig: QuestionsRig, cells: Iterable<QuestionCell>): Summary {
  const spans = sourceSpans(rig);
  const examples = new Map<string, Summary['examples'][number]>();
  const setups = setupRigs(rig);
  const variants = [...setups.keys()];
  const folded = [
    ...stretches(cells, ({ subject, variant }) => `${variants.indexOf(variant)} ${subject}`).map(([, own]) =>
      foldCells(rig, setups, own, examples),
    ),
  ];
  const subjects = distinct(folded.map(({ subject }) => subject));
  const scored = folded
    .filter(({ variant }) => setups.get(variant)?.analysis.checks.length)
    .sort(
      (a, b) =>
        subjects.indexOf(a.subject) - subjects.indexOf(b.subject) ||
        variants.indexOf(a.variant) - variants.indexOf(b.variant),
    );
  const bySource = spans.map((span) => {
    const resampling = standardResampling(scored.length > 0 ? span.tasks : 0);
    return {
      scores: scored.map((one) => scoreOf(one, span, resampling)),
      differences: differencesOf(scored, span, resampling),
    };
  });
  return {
    scores: scored.flatMap((_, index) => bySource.map(({ scores }) => at(scores, index))),
    differences: bySource.flatMap(({ differences }) => differences),
    sources: spans.map(({ source, rows, tasks }) => ({ source, rows, tasks })),
    examples: (['wrong', 'right', 'unreadable'] as const).flatMap((outcome) => examples.get(outcome) ?? []),
  };
}

function foldCells(
  rig: QuestionsRig,
  setups: Map<string, QuestionsRig>,
  cells: Iterable<QuestionCell>,
  examples: Map<string, Summary['examples'][number]>,
): Folded {
  const { length } = rig.metadata.ids;
  const folded: Folded = {
    subject: '',
    variant: '',
    passed: new Uint16Array(length),
    graded: new Uint16Array(length),
    counts: new Map(),
  };
  for (const { subject, variant, source, item, pass, position, grade } of cells) {
    Object.assign(folded, { subject, variant });
    const counts = keptIn(folded.counts, source, () => ({
      wrong: 0,
      unreadable: 0,
      ungraded: 0,
      checks: Object.fromEntries(
        (setups.get(variant) ?? rig).analysis.checks.map(({ name }) => [
          name,
          { passed: 0, unreadable: 0, of: 0 },
        ]),
      ),
    }));
    if (!grade) counts.ungraded++;
    if (!grade?.outcome) continue;
    const { outcome } = grade;
    folded.graded[position] = at(folded.graded, position) + 1;
    if (outcome === 'right') folded.passed[position] = at(folded.passed, position) + 1;
    else counts[outcome]++;
    for (const [name, tally] of Object.entries(counts.checks)) {
      if (Object.hasOwn(grade.checks, name)) tally.of++;
      if (grade.checks[name] === 'pass') tally.passed++;
      if (grade.checks[name] === 'unreadable') tally.unreadable++;
    }
    keptIn(examples, outcome, () => ({ subject, source, item, variant, pass, outcome }));
  }
  return folded;
}

function positionsOf({ first, rows }: SourceSpan): number[] {
  return Array.from({ length: rows }, (_, row) => first + row);
}

function scoreOf(
  { subject, variant, passed, graded, counts }: Folded,
  span: SourceSpan,
  resampling: Resampling,
): Score {
  const terms = positionsOf(span).map((position): Term => [
    span.taskOf(position),
    at(passed, position),
    at(graded, position),
  ]);
  const { value: rate, interval } = shareOf(terms, resampling);
  const [right, of] = [sum(terms.map((term) => term[1])), sum(terms.map((term) => term[2]))];
  const others = counts.get(span.source) ?? { wrong: 0, unreadable: 0, ungraded: 0, checks: {} };
  return {
    subject,
    variant,
    source: span.source,
    passed: right,
    of,
    rate,
    ...(rate === null && { rateReason: 'no graded cells' }),
    interval,
    ...others,
  };
}

/** Each pair both ways, so that a script or an article finds the one that it asks for. */
function differencesOf(all: readonly Folded[], span: SourceSpan, resampling: Resampling): ScoreDifference[] {
  return all.flatMap((one, index) =>
    all
      .slice(0, index)
      .filter(({ variant }) => variant === one.variant)
      .flatMap((other) => {
        const shared = positionsOf(span).filter((position) => one.graded[position] && other.graded[position]);
        const shareAt = ({ passed, graded }: Folded, position: number): number =>
          at(passed, position) / at(graded, position);
        const { value, interval } = ratioOf(
          shared.map((position): Term => [
            span.taskOf(position),
            shareAt(one, position) - shareAt(other, position),
            1,
          ]),
          resampling,
        );
        const common = { variant: one.variant, source: span.source, rows: shared.length };
        return [
          { subject: one.subject, against: other.subject, ...common, difference: value, interval },
          {
            subject: other.subject,
            against: one.subject,
            ...common,
            difference: value && 0 - value,
            interval: interval && { low: 0 - interval.high, high: 0 - interval.low },
          },
        ];
      }),
  );
}

export function quality({ scores }: Summary, subject: string, variant: string): number | null {
  const own = scores.filter((score) => score.subject === subject && score.variant === variant);
  const of = sum(own.map((score) => score.of));
  return of > 0 ? sum(own.map(({ passed }) => passed)) / of : null;
}
