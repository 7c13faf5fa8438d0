/** Figures beside the metrics: for unlabelled rows, thresholds, slices, calibration, logs and checkpoints. */
import { ORIGINAL } from '../../../base/cells.ts';
import { at, count, sum } from '../../../base/lists.ts';
import { compareItems } from '../../../estimates/compare.ts';
import { estimate } from '../../../estimates/estimate.ts';
import type { Estimate } from '../../../estimates/shapes.ts';
import { calibrationOf, precisionAt } from '../../../stats/calibration.ts';
import { outcomeOf } from '../../../stats/confusion.ts';
import { quantile } from '../../../stats/quantile.ts';
import { UNREACHABLE } from '../grade.ts';
import type { ClassifierRig, SourceAnalysis } from '../shapes.ts';
import { givesVerdictsOnly, isBaseline } from '../subjects.ts';
import type { ConversationsEntry, Further, MetricsEntry, Slice } from './summary.ts';
import { hasMark, type Series } from './series.ts';
import { ACCURACY, scoredIn } from '../measures.ts';
import { type RowScope, scopeOver } from './scopes.ts';
import { confusionOf } from './evaluate.ts';

export interface Folded {
  all: readonly Series[];
  /** Those whose variant keeps the label. */
  labelled: readonly Series[];
  scopes: readonly RowScope[];
  metrics: readonly MetricsEntry[];
  itemAt: (position: number) => string;
}

export function furtherFigures(
  rig: ClassifierRig,
  { all, labelled, scopes, metrics, itemAt }: Folded,
): Further & { estimates: Estimate[] } {
  const { prevalence, fits = [] } = rig.analysis;
  const analysisOf = ({ source }: RowScope): SourceAnalysis | undefined =>
    rig.analysis.sources.find((one) => one.name === source);
  const withLabels = scopes.filter((scope) => !analysisOf(scope)?.unlabelled);
  const each = <T>(
    list: readonly Series[],
    among: readonly RowScope[],
    entries: (series: Series, scope: RowScope, slice: Slice) => T | T[],
  ): T[] =>
    list.flatMap((series) =>
      among.flatMap((scope) =>
        entries(series, scope, { subject: series.subject, variant: series.variant, source: scope.source }),
      ),
    );
  const slices = withLabels.flatMap((scope) =>
    (analysisOf(scope)?.slices ?? []).flatMap(({ column, values, ofRow }) =>
      [...Map.groupBy(scope.rows, (_, row) => at(values, at(ofRow, row)))].map(([value, rows]) => ({
        column,
        value,
        scope: scopeOver({ source: scope.source, slice: { column, value } }, rows),
      })),
    ),
  );
  const sliced = labelled.flatMap((series) =>
    slices
      .flatMap(({ scope, ...slice }) => {
        const figure = estimate(ACCURACY, series, scope);
        const { subject, source, value: accuracy, interval } = figure;
        return accuracy === null
          ? []
          : {
              figure,
              entry: {
                subject,
                variant: series.variant,
                source,
                ...slice,
                ...confusionOf(series, scope),
                accuracy,
                interval,
              },
            };
      })
      .sort((a, b) => a.entry.accuracy - b.entry.accuracy),
  );
  const originals = all.filter(({ variant }) => variant === ORIGINAL);
  const models = originals.filter(({ subject }) =>
    rig.roster.some((one) => one.name === subject && !isBaseline(one)),
  );
  return {
    alarms: each(
      all,
      scopes.filter((scope) => !withLabels.includes(scope)),
      (series, { rows }, slice) => ({
        ...slice,
        positive: count(rows, ({ position }) => hasMark(series, position, 'calledUnsafe')),
        n: count(rows, ({ position }) => hasMark(series, position, 'done')),
      }),
    ),
    thresholds: fits.flatMap((fit) => {
      const value = originals.find(({ subject }) => subject === fit.subject)?.fitted;
      if (value === undefined) return [];
      return {
        ...fit,
        ...(value === UNREACHABLE ? { value: null, valueReason: 'no score keeps to the rate' } : { value }),
      };
    }),
    estimates: sliced.map(({ figure }) => figure),
    slices: sliced.map(({ entry }) => entry),
    calibration: each(
      labelled.filter(({ subject }) => !givesVerdictsOnly(rig, subject)),
      withLabels,
      (series, scope, slice) => {
        const rows = scoredIn(series, scope);
        return rows.length > 0 && rows.every(({ score }) => score >= 0 && score <= 1)
          ? { ...slice, ...calibrationOf(rows) }
          : [];
      },
    ),
    atPrevalence:
      prevalence === undefined
        ? []
        : metrics.map(({ subject, variant, source, recall, falseAlarmRate }) => ({
            subject,
            variant,
            source,
            prevalence,
            precision:
              recall === null || falseAlarmRate === null
                ? null
                : precisionAt(prevalence, recall, falseAlarmRate),
          })),
    conversations: each(all, scopes, (series, scope, slice) => {
      const numbers = analysisOf(scope)?.conversations;
      return numbers
        ? {
            ...slice,
            ...conversationsIn(
              series,
              scope,
              numbers,
              labelled.includes(series) && withLabels.includes(scope),
            ),
          }
        : [];
    }),
    rowChanges: models.flatMap((series, index) =>
      models.slice(0, index).flatMap((other) =>
        withLabels.map((scope) => {
          const { fixed, broken } = compareItems(ACCURACY, [[series, other]], scope, itemAt);
          return { subject: series.subject, against: other.subject, source: scope.source, fixed, broken };
        }),
      ),
    ),
    carried: [...Map.groupBy(all, ({ subject }) => subject)]
      .map(([subject, own]) => ({
        subject,
        cells: sum(own.map(({ carried }) => carried)),
        spotChecks: sum(own.map(({ spotChecks }) => spotChecks)),
      }))
      .filter(({ cells }) => cells > 0),
  };
}

/** Only conversations whose calls were all scored. */
function conversationsIn(
  series: Series,
  { rows }: RowScope,
  numbers: readonly number[],
  hasLabels: boolean,
): Omit<ConversationsEntry, keyof Slice> {
  const whole = [...Map.groupBy(rows, (_, row) => at(numbers, row)).values()].filter((calls) =>
    calls.every(({ position }) => hasMark(series, position, 'done')),
  );
  const firsts = whole.map(
    (calls) => 1 + calls.findIndex(({ position }) => hasMark(series, position, 'calledUnsafe')),
  );
  const confusion = { tp: 0, fp: 0, fn: 0, tn: 0 };
  for (const [index, calls] of whole.entries())
    confusion[
      outcomeOf(
        calls.some(({ positive }) => positive),
        at(firsts, index) > 0,
      )
    ]++;
  const steps = Float64Array.from(firsts.filter(Boolean)).sort();
  return {
    n: whole.length,
    alarmed: steps.length,
    firstAlarmStep: steps.length > 0 ? quantile(steps, 0.5) : null,
    ...(hasLabels && confusion),
  };
}
