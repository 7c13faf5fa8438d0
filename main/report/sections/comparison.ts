import { presentComparison } from '../../analysis/compare/blocks.ts';
import { compareRuns, type Comparison } from '../../analysis/compare/index.ts';
import type { RunView } from '../../analysis/run-view.ts';
import { distinct } from '../../base/lists.ts';
import type { Block } from '../../document/blocks.ts';
import type { Basis } from '../basis.ts';

const MOST_DIFFERING = 50;

/** Each largest group of runs that share a model. */
export function comparisons({ views }: Basis): { group: RunView[]; comparison: Comparison }[] {
  const groups = distinct(views.flatMap(({ run }) => run.subjects))
    .map((name) => views.filter(({ run }) => run.subjects.includes(name)))
    .filter(({ length }) => length > 1);
  // A comparison finds the cells on which any two of its runs differ, so a part of it needs no other.
  const isWithin = (some: RunView[], all: RunView[]): boolean => some.every((view) => all.includes(view));
  return groups
    .filter(
      (group, index) =>
        !groups.some(
          (other, place) => isWithin(group, other) && (other.length > group.length || place < index),
        ),
    )
    .map((group) => ({ group, comparison: compareRuns(group) }));
}

/** How far the columns agree, cell by cell. */
export function comparisonBlocks(basis: Basis): Block[] {
  return comparisons(basis).flatMap(({ group, comparison }): Block[] => {
    const { headline, blocks } = presentComparison(comparison, group, basis.locale, MOST_DIFFERING);
    // The results have each machine's verdicts side by side already.
    const news = blocks.filter((block) => block.type !== 'table' || block.id !== 'compare-verdicts');
    return [{ type: 'paragraph', text: headline }, ...news];
  });
}
