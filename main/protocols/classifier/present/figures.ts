import type { Figure, Inline } from '../../../document/blocks.ts';
import { absentFigure, decimalFigure, percentFigure } from '../../../document/figures.ts';
import { wordFor } from '../../../document/locale.ts';
import { DIGITS } from '../../../estimates/cite.ts';
import type { Compared, Difference, Figures, FlipsEntry, Metric, Slice } from '../summarize/summary.ts';
import type { View } from './view.ts';
import { exactly } from './words.ts';

export function notMeasured({ locale }: View): Figure {
  return absentFigure(locale.say('not measured', 'nicht gemessen'));
}

/** A number from the rig. As a figure, a spreadsheet gets it as a number in both languages. */
export function givenFigure({ locale }: View, value: number): Figure {
  return { figure: exactly(locale, value), value };
}

/** With its interval. */
export function metricFigure(view: View, slice: Slice, metric: Metric): Figure {
  return view.metrics(slice) ? view.estimates.figure(metric, slice) : notMeasured(view);
}

/** For crowded tables and sentences: without the interval. */
export function bareFigure(view: View, slice: Slice, metric: Metric): Figure {
  return { ...metricFigure(view, slice, metric), interval: undefined };
}

/** The same in percent. */
export function briefFigure(view: View, slice: Slice, metric: 'recall' | 'specificity'): Figure {
  const figure = bareFigure(view, slice, metric);
  return figure.value === null
    ? figure
    : { ...figure, figure: view.locale.percent(figure.value), path: `${figure.path} | percent` };
}

/** A figure of a released entry that is no estimate: a difference, or what always saying unsafe scores. */
export function entryFigure<M extends Metric>(
  { locale, estimates }: View,
  entry: Figures<M> & Pick<Figures, 'recallReason'>,
  metric: M,
): Figure {
  const value = entry[metric];
  const reason = (metric === 'f1' && entry.recallReason) || (entry as Figures)[`${metric as Metric}Reason`];
  return value === null || reason
    ? absentFigure(wordFor(estimates.absences, reason || '', locale))
    : decimalFigure(locale, value, DIGITS, { interval: entry.intervals[metric] });
}

export function differenceFigure(
  view: View,
  list: 'variantDifferences' | 'subjectDifferences',
  entry: Difference,
  metric: Compared,
): Figure {
  const figure = { ...entryFigure(view, entry, metric), query: view.estimates.query([list, metric], entry) };
  return Number(figure.value?.toFixed(DIGITS)) > 0 ? { ...figure, figure: `+${figure.figure}` } : figure;
}

/** Predictions changed / inputs changed. */
export function flipCounts({ estimates }: View, flips: FlipsEntry): Inline[] {
  return [
    estimates.count('flips', flips, 'predictionsChanged'),
    ' / ',
    estimates.count('flips', flips, 'inputsChanged'),
  ];
}

export function flipShare({ locale, estimates }: View, flips: FlipsEntry): Figure {
  return percentFigure(
    locale,
    flips.predictionsChanged,
    flips.n,
    estimates.query(['flips', 'predictionsChanged'], flips),
  );
}
