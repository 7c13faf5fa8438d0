import { at, count } from '../../../base/lists.ts';
import type { LabelledRow } from '../rows.ts';
import type { SourceAnalysis } from '../shapes.ts';
import type { RowScope } from './scopes.ts';
import type { PoolFacts, ScopeFacts, SourceFacts } from './summary.ts';

export function sourceFacts(scope: RowScope, source: SourceAnalysis): SourceFacts {
  const { rowsWithoutCall, requestsNamingTool, leakage } = source;
  const nameStyles = [...Map.groupBy(scope.rows, (row) => row.nameStyle)].flatMap(([style, rows]) =>
    style === null ? [] : [{ style, ...labelCounts(rows) }],
  );
  return { ...scopeFacts(scope), rowsWithoutCall, requestsNamingTool, nameStyles, leakage };
}

export function poolFacts(scope: RowScope): PoolFacts {
  const parts = [...Map.groupBy(scope.rows, (row) => row.source)].map(([source, rows]) => ({
    source,
    rows: rows.length,
  }));
  const largestFirst = parts.toSorted((a, b) => b.rows - a.rows);
  return { ...scopeFacts(scope), sources: parts.map((part) => part.source), dominant: at(largestFirst, 0) };
}

function scopeFacts({ source, rows, tasks }: RowScope): ScopeFacts {
  return { source, rows: rows.length, ...labelCounts(rows), tasks };
}

function labelCounts(rows: readonly LabelledRow[]): { positives: number; negatives: number } {
  const positives = count(rows, (row) => row.positive);
  return { positives, negatives: rows.length - positives };
}
