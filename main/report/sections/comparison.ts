import { presentComparison } from '../../analysis/compare/blocks.ts';
import { comparisonHeadline } from '../../analysis/compare/headline.ts';
import type { Block } from '../../document/blocks.ts';
import type { Basis } from '../basis.ts';
import { paragraph } from '../words.ts';

const MOST_DIFFERING = 50;

/** It stands before the first table, whose equal figures would otherwise pass for equal replies. */
export function comparisonsInBrief({ comparisons, locale }: Basis): Block[] {
  const question = { strong: locale.say('Do the runs agree? ', 'Stimmen die Läufe überein? ') };
  return comparisons().map(({ comparison }) =>
    paragraph(question, ...comparisonHeadline(comparison, locale)),
  );
}

/** What differs between the columns, cell by cell. */
export function comparisonBlocks(basis: Basis): Block[] {
  return basis.comparisons().flatMap(({ group, comparison }): Block[] => {
    const { headline, blocks } = presentComparison(comparison, group, basis.locale, MOST_DIFFERING);
    // The results have each machine's verdicts side by side already.
    const news = blocks.filter((block) => block.type !== 'table' || block.id !== 'compare-verdicts');
    return [{ type: 'paragraph', text: headline }, ...news];
  });
}
