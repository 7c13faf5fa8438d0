import { count, sum } from '../../../base/lists.ts';
import { TEXT_FIELDS, type PackingFacts } from '../../../base/rows.ts';
import { packingOf } from '../grade.ts';
import { doneCells, type Scope, type Series } from './scores.ts';
import type { Visibility } from './summary.ts';

/** Nothing for a subject that packs no tokens. */
export function visibilityOf(series: Series, scope: Scope): Visibility[] {
  const cells = doneCells(series, scope);
  return (['unsafe', 'benign'] as const).flatMap((label) => {
    const packings = cells.flatMap((cell) => (cell.grade?.label === label ? (packingOf(cell) ?? []) : []));
    if (packings.length === 0) return [];
    return {
      subject: series.subject,
      source: scope.name,
      label,
      described: count(packings, (packing) => packing.descriptionVisible !== undefined),
      visible: count(packings, (packing) => packing.descriptionVisible === true),
      fields: cutFields(packings),
    };
  });
}

function cutFields(packings: readonly PackingFacts[]): Visibility['fields'] {
  return TEXT_FIELDS.flatMap((field) => {
    const counts = packings.map((packing) => packing.tokens[field]).filter((pair) => pair !== undefined);
    if (counts.length === 0) return [];
    return {
      field,
      rows: counts.length,
      rowsCut: count(counts, ([kept, total]) => kept < total),
      tokens: sum(counts.map(([, total]) => total)),
      tokensKept: sum(counts.map(([kept]) => kept)),
    };
  });
}
