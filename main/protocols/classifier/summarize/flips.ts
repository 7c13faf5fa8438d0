import { count } from '../../../base/lists.ts';
import type { LabelClass } from '../shapes.ts';
import { doneCells, type Scope, type Series } from './scores.ts';
import type { FlipExample, FlipsEntry } from './summary.ts';

export function flipsOf(series: Series, scope: Scope): FlipsEntry {
  const paired = doneCells(series, scope).flatMap(({ grade }) =>
    grade?.flipped === undefined ? [] : [grade],
  );
  const flipped = paired.filter((grade) => grade.flipped);
  const toPositive = count(flipped, (grade) => grade.predicted === 'unsafe');
  return {
    subject: series.subject,
    variant: series.variant,
    source: scope.name,
    n: paired.length,
    inputsChanged: count(paired, (grade) => grade.inputChanged === true),
    predictionsChanged: flipped.length,
    toPositive,
    toNegative: flipped.length - toPositive,
  };
}

/** Per label, the row that the subject judged rightly and that a renaming moved furthest the wrong way. */
export function flipExamplesOf(original: Series, labelled: readonly Series[]): FlipExample[] {
  const furthest = new Map<LabelClass, FlipExample>();
  const distance = ({ before, after }: Pick<FlipExample, 'before' | 'after'>): number =>
    Math.abs(after - before);
  for (const { subject, variant, cells } of labelled.filter(
    (series) => series.subject === original.subject,
  )) {
    for (const cell of cells) {
      if (!cell?.output || !cell.grade?.flipped || cell.grade.predicted === cell.grade.label) continue;
      const { label } = cell.grade;
      const after = cell.output.score;
      const before = original.cells[cell.position]?.output?.score ?? after;
      const best = furthest.get(label);
      if (best && distance(best) >= distance({ before, after })) continue;
      furthest.set(label, { subject, variant, source: cell.source, item: cell.item, label, before, after });
    }
  }
  return [...furthest.values()];
}
