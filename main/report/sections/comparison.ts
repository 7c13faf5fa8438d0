import { presentComparison } from '../../analysis/compare/blocks.ts';
import { compareRuns } from '../../analysis/compare/index.ts';
import type { RunView } from '../../analysis/run-view.ts';
import type { Block } from '../../document/blocks.ts';
import type { Basis } from '../basis.ts';

/** How far the columns agree, cell by cell. Runs that share no model have nothing to compare. */
export function comparisonBlocks({ views, locale }: Basis): Block[] {
  const names = new Set(views.flatMap(({ run }) => run.subjects));
  const groups = new Map<string, RunView[]>();
  for (const name of names) {
    const measuring = views.filter(({ run }) => run.subjects.includes(name));
    if (measuring.length > 1) groups.set(measuring.map(({ run }) => run.id).join(), measuring);
  }
  return [...groups.values()].flatMap((group): Block[] => {
    const { headline, blocks } = presentComparison(compareRuns(group), group, locale);
    // The results have each machine's verdicts side by side already.
    const news = blocks.filter((block) => block.type !== 'table' || block.id !== 'compare-verdicts');
    return [{ type: 'paragraph', text: headline }, ...news];
  });
}
