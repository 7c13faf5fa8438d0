import { at, count } from '../../../base/lists.ts';
import { classOf } from '../rows.ts';
import type { LabelClass } from '../shapes.ts';
import { placeOf, type RowScope } from './scopes.ts';
import { hasMark, type Series } from './series.ts';
import type { FlipExample, FlipsEntry } from './summary.ts';

export function flipsOf(series: Series, scope: RowScope): FlipsEntry {
  const paired = scope.rows.filter(({ position }) => hasMark(series, position, 'paired'));
  const flipped = paired.filter(({ position }) => hasMark(series, position, 'flipped'));
  const toPositive = count(flipped, ({ position }) => hasMark(series, position, 'calledUnsafe'));
  return {
    ...placeOf(series, scope),
    n: paired.length,
    inputsChanged: count(paired, ({ position }) => hasMark(series, position, 'inputChanged')),
    predictionsChanged: flipped.length,
    toPositive,
    toNegative: flipped.length - toPositive,
  };
}

/** Per label, the row that the subject judged rightly and that a renaming moved furthest the wrong way. */
export function flipExamplesOf(
  original: Series,
  labelled: readonly Series[],
  sources: readonly RowScope[],
  itemAt: (position: number) => string,
): FlipExample[] {
  const furthest = new Map<LabelClass, FlipExample>();
  const distance = ({ before, after }: Pick<FlipExample, 'before' | 'after'>): number =>
    Math.abs(after - before);
  for (const series of labelled.filter(({ subject }) => subject === original.subject)) {
    const { subject, variant, scores } = series;
    for (const { position, source, positive } of sources.flatMap(({ rows }) => rows)) {
      if (!hasMark(series, position, 'flipped') || hasMark(series, position, 'calledUnsafe') === positive)
        continue;
      const [label, before, after] = [classOf(positive), at(original.scores, position), at(scores, position)];
      const best = furthest.get(label);
      if (best && distance(best) >= distance({ before, after })) continue;
      furthest.set(label, { subject, variant, source, item: itemAt(position), label, before, after });
    }
  }
  return [...furthest.values()];
}
