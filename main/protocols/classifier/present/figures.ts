import { ORIGINAL, type CellQuery } from '../../../base/cells.ts';
import type { Figure, Inline } from '../../../document/blocks.ts';
import { absentFigure, countFigure, decimalFigure, percentFigure } from '../../../document/figures.ts';
import { picking } from '../../../document/paths.ts';
import type { Outcome } from '../../../stats/confusion.ts';
import type { Metric } from '../../../stats/metrics.ts';
import type { Compared, Difference, Figures, FlipsEntry, Scorecard, Slice } from '../summarize/summary.ts';
import type { View } from './view.ts';
import { absenceWords, exactly } from './words.ts';

export const DIGITS = 3;

/** The metrics that are plain shares: the outcome that is counted, and the other one of the denominator. */
export const SHARES: Partial<Record<Metric, [counted: Outcome, rest: Outcome]>> = {
  precision: ['tp', 'fp'],
  recall: ['tp', 'fn'],
  specificity: ['tn', 'fp'],
  falseAlarmRate: ['fp', 'tn'],
};

export function notMeasured({ locale }: View): Figure {
  return absentFigure(locale.say('not measured', 'nicht gemessen'));
}

/** A number from the rig. As a figure, a spreadsheet gets it as a number in both languages. */
export function givenFigure({ locale }: View, value: number): Figure {
  return { figure: exactly(locale, value), value };
}

/** With its interval. */
export function metricFigure(view: View, slice: Slice, metric: Metric): Figure {
  const entry = view.metrics(slice);
  const outcome = SHARES[metric];
  if (!entry) return notMeasured(view);
  return {
    ...scorecardFigure(view, entry, metric, view.query(slice, outcome && { outcome })),
    path: pathOf(view, slice, metric),
  };
}

function pathOf({ sources }: View, { subject, variant, source }: Slice, key: string): string {
  return `${sources.includes(source) ? 'metrics' : 'pooledMetrics'}${picking({ subject, variant, source })}.${key}`;
}

export function scorecardFigure(view: View, card: Scorecard, metric: Metric, query?: CellQuery): Figure {
  const figure = figureOf(view, card, metric, query);
  const [counted, rest] = SHARES[metric] ?? [];
  if (!counted || !rest || figure.value === null) return figure;
  return { ...figure, numerator: card[counted], denominator: card[counted] + card[rest] };
}

/** For crowded tables and sentences: without the interval. */
export function bareFigure(view: View, slice: Slice, metric: Metric): Figure {
  const { interval: _interval, ...figure } = metricFigure(view, slice, metric);
  return figure;
}

/** The same in percent. */
export function briefFigure(view: View, slice: Slice, metric: 'recall' | 'specificity'): Figure {
  const figure = bareFigure(view, slice, metric);
  return figure.value === null
    ? figure
    : { ...figure, figure: view.locale.percent(figure.value), path: `${figure.path} | percent` };
}

export function outcomeFigure(view: View, slice: Slice, outcome: Outcome): Figure {
  const entry = view.metrics(slice);
  return entry
    ? {
        ...countFigure(view.locale, entry[outcome], view.query(slice, { outcome: [outcome] })),
        path: pathOf(view, slice, outcome),
      }
    : notMeasured(view);
}

/** `between` tells whether `against` names a variant or a subject. */
export function differenceFigure(
  view: View,
  difference: Difference,
  metric: Compared,
  between: 'variants' | 'subjects',
): Figure {
  const both =
    between === 'variants' ? [difference.variant, ORIGINAL] : [difference.subject, difference.against];
  const figure = figureOf(view, difference, metric, { ...view.query(difference), [between]: both });
  const showsGain = Number(figure.value?.toFixed(DIGITS)) > 0;
  return showsGain ? { ...figure, figure: `+${figure.figure}` } : figure;
}

/** Predictions changed / inputs changed. */
export function flipCounts(view: View, flips: FlipsEntry): Inline[] {
  return [
    countFigure(view.locale, flips.predictionsChanged, view.query(flips, { flipped: [true] })),
    ' / ',
    countFigure(view.locale, flips.inputsChanged, view.query(flips, { inputChanged: [true] })),
  ];
}

export function flipShare(view: View, flips: FlipsEntry): Figure {
  return percentFigure(
    view.locale,
    flips.predictionsChanged,
    flips.n,
    view.query(flips, { flipped: [true] }),
  );
}

function figureOf<M extends Metric>(
  { locale }: View,
  figures: Figures<M> & Pick<Figures, 'recallReason'>,
  metric: M,
  query?: CellQuery,
): Figure {
  // Without unsafe rows these two are 0 after one false alarm or a thousand, which would only mislead.
  if (figures.recallReason && (metric === 'f1' || metric === 'precision'))
    return absentFigure(absenceWords(locale, figures.recallReason), query);
  const value: number | null = figures[metric];
  if (value !== null)
    return decimalFigure(locale, value, DIGITS, { interval: figures.intervals[metric], query });
  return absentFigure(absenceWords(locale, figures[`${metric}Reason`] ?? 'no graded cells'), query);
}
