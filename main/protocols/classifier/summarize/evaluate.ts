/** The estimates and claims of an audit, and the released fields that are views of them. */
import { ORIGINAL } from '../../../base/cells.ts';
import { compare, compareOwn, type Comparison } from '../../../estimates/compare.ts';
import { conclude } from '../../../estimates/conclude.ts';
import { estimate, finder } from '../../../estimates/estimate.ts';
import type {
  Circumstances,
  Difference as Paired,
  Estimate,
  Estimated,
  Measure,
  Scope,
} from '../../../estimates/shapes.ts';
import { type Confusion, outcomeOf } from '../../../stats/confusion.ts';
import {
  AUROC,
  BALANCED_ACCURACY,
  counting,
  F1,
  metricsAt,
  type Predictions,
  RECALL,
  type Scored,
  SPECIFICITY,
} from '../measures.ts';
import type { ClassifierRig } from '../shapes.ts';
import { isBaseline } from '../subjects.ts';
import type { Absence, Difference, Figures, MetricsEntry, Scorecard, Summary } from './summary.ts';

type Evaluated = Estimated &
  Pick<Summary, 'metrics' | 'pooledMetrics' | 'alwaysPositive' | 'variantDifferences' | 'subjectDifferences'>;

const COMPARED = [RECALL, SPECIFICITY, F1, BALANCED_ACCURACY, AUROC];

export function evaluate(
  rig: ClassifierRig,
  series: readonly Scored[],
  { sources, pools, isPositive }: { sources: Scope[]; pools: Scope[]; isPositive: Predictions['isPositive'] },
  circumstances?: Circumstances,
): Evaluated {
  const measures = metricsAt(rig.analysis.falseAlarmRate);
  const baselines = rig.roster.filter(isBaseline).map(({ name }) => name);
  const hasModels = series.some(({ subject }) => !baselines.includes(subject));
  const scopes = [...sources, ...pools];
  const changes = variantPairs(series).flatMap((pair) =>
    scopes.map((scope) => {
      const isAside = (hasModels && baselines.includes(pair[0].subject)) || pools.includes(scope);
      const [recall, specificity] = [RECALL, SPECIFICITY].map((measure) => ({
        ...compare(measure, [pair], scope),
        isAside,
      }));
      return { pair, scope, falls: { recall, specificity } as Record<'recall' | 'specificity', Comparison> };
    }),
  );
  // A reader looks for the worst variant of a subject on a source.
  const families = Map.groupBy(changes, ({ pair, scope }) => JSON.stringify([pair[0].subject, scope.source]));
  const { estimated, decisionOn } = conclude({
    ...circumstances,
    measures,
    series,
    scopes: sources,
    others: [...families.values()].map((own) => own.flatMap(({ falls }) => Object.values(falls))),
    margin: rig.analysis.margin,
  });
  const estimatesOf = (one: Scored, scope: Scope): Estimate[] =>
    measures.map((measure) => estimate(measure, one, scope));
  const estimates = [
    ...estimated.estimates,
    ...series.flatMap((one) => pools.flatMap((pool) => estimatesOf(one, pool))),
  ];
  const find = finder(estimates);
  const entriesOver = (among: Scope[]): MetricsEntry[] =>
    series.flatMap((one) =>
      among.map((scope) => {
        const place = { subject: one.subject, variant: one.variant, source: scope.source };
        const own = measures.flatMap(({ id }) => find(id, place) ?? []);
        const card = scorecardOf(own, confusionOf(one, scope));
        for (const figure of own) explain(figure, card, measures);
        return { ...place, ...card };
      }),
    );
  const scores = new Uint8Array(1 + Math.max(0, ...scopes.map(({ items }) => items.at(-1) ?? 0)));
  const always = counting({ subject: '', variant: ORIGINAL, isPositive, predicted: () => true, scores });
  return {
    ...estimated,
    estimates,
    metrics: entriesOver(sources),
    pooledMetrics: entriesOver(pools),
    alwaysPositive: scopes.map((scope) => ({
      source: scope.source,
      ...scorecardOf(estimatesOf(always, scope), confusionOf(always, scope)),
    })),
    variantDifferences: changes.map(({ pair, scope, falls }) => ({
      ...differenceOf(pair, scope, ORIGINAL, falls),
      verdicts: { recall: decisionOn(falls.recall), specificity: decisionOn(falls.specificity) },
    })),
    subjectDifferences: subjectPairs(series, baselines).flatMap((pair) =>
      scopes.map((scope) => differenceOf(pair, scope, pair[1].subject)),
    ),
  };
}

export function confusionOf(series: Predictions, { items }: Pick<Scope, 'items'>): Confusion {
  const confusion = { tp: 0, fp: 0, fn: 0, tn: 0 };
  for (const position of items) {
    const predicted = series.predicted(position);
    if (predicted !== null) confusion[outcomeOf(series.isPositive(position), predicted)]++;
  }
  return confusion;
}

function scorecardOf(estimates: readonly Estimate[], confusion: Confusion): Scorecard {
  const { tp, fp, fn, tn } = confusion;
  return { n: tp + fp + fn + tn, ...confusion, ...figuresOf(estimates, confusion) };
}

/** An estimate is absent for the scorecard's reason, and also where it is a number that means nothing. */
function explain(figure: Estimate, card: Scorecard, measures: readonly Measure<Scored>[]): void {
  const reasons = card as unknown as Record<string, Absence | undefined>;
  const valueReason =
    reasons[`${figure.measure}Reason`] ??
    reasons[measures.find(({ id }) => id === figure.measure)?.voidedBy ?? ''];
  if (valueReason) Object.assign(figure, { value: null, valueReason, interval: null });
}

function differenceOf(
  [own, other]: Pair,
  scope: Scope,
  against: string,
  known: Record<string, Paired> = {},
): Difference {
  const isShared = (position: number): boolean =>
    own.predicted(position) !== null && other.predicted(position) !== null;
  const figures = COMPARED.map((measure) => {
    const { difference, interval } =
      known[measure.id] ??
      (measure.statistic
        ? compareOwn(measure, [own, other], scope, isShared)
        : compare(measure, [[own, other]], scope));
    return { measure: measure.id, value: difference, interval };
  });
  const items = scope.items.filter(isShared);
  return {
    subject: own.subject,
    variant: own.variant,
    source: scope.source,
    against,
    n: items.length,
    ...figuresOf(figures, confusionOf(own, { items })),
  };
}

function figuresOf(
  all: readonly Pick<Estimate, 'measure' | 'value' | 'interval'>[],
  confusion: Confusion,
): Figures {
  const figures: Record<string, number | Absence | null> = {};
  const intervals: Record<string, [number, number]> = {};
  for (const { measure, value, interval } of all) {
    figures[measure] = value;
    if (value === null) figures[`${measure}Reason`] = absenceOf(measure, confusion);
    if (interval) intervals[measure] = [interval.low, interval.high];
  }
  return { ...figures, intervals } as unknown as Figures;
}

function absenceOf(metric: string, { tp, fp, fn, tn }: Confusion): Absence {
  if (tp + fp + fn + tn === 0) return 'no graded cells';
  if (metric === 'precision') return 'no positive predictions';
  if (metric === 'f1') return 'no positive rows or predictions';
  return tp + fn === 0 ? 'no positive rows' : 'no negative rows';
}

type Pair = [Scored, Scored];

function variantPairs(all: readonly Scored[]): Pair[] {
  return all.flatMap((series): Pair[] => {
    const original = all.find((other) => other.subject === series.subject && other.variant === ORIGINAL);
    return original && original !== series ? [[series, original]] : [];
  });
}

/** Each model against the later ones in every variant, and against the baselines on the original rows. */
function subjectPairs(all: readonly Scored[], baselines: readonly string[]): Pair[] {
  return all.flatMap((series, index) => {
    if (baselines.includes(series.subject)) return [];
    return all
      .filter((other, otherIndex) => {
        if (other.variant !== series.variant) return false;
        return baselines.includes(other.subject) ? series.variant === ORIGINAL : otherIndex > index;
      })
      .map((other): Pair => [series, other]);
  });
}
