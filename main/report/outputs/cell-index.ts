import type { RunView } from '../../analysis/run-view.ts';
import { indicesIn, matchesQuery, type CellQuery, type MeasuredCell } from '../../base/cells.ts';
import type { JsonObject } from '../../base/json.ts';
import { at, distinct } from '../../base/lists.ts';

/** Cells of one run, by index. */
export interface CellList {
  view: RunView;
  indices: readonly number[];
}

/** The cells that a query selects, in lists. Cells that were never measured have no output and are in none. */
export type CellIndex = (query: CellQuery) => CellList[];

/** Cells that no query can tell apart, other than by item. The first answers for all. */
interface Alike {
  first: MeasuredCell;
  indices: number[];
}

/** A large report asks thousands of queries of a million cells, which are read once for all of them. */
export function indexCells(views: readonly RunView[], queries: readonly CellQuery[]): CellIndex {
  const fields = distinct(queries.flatMap((query) => Object.keys(query.grade ?? {})));
  const items = new Set(queries.flatMap((query) => query.items ?? []));
  const byPass = queries.some((query) => query.passes);
  const keyOf = ({ subject, source, variant, pass, status, grade, observed }: MeasuredCell): string =>
    JSON.stringify([
      subject,
      source,
      variant,
      byPass && pass,
      status,
      fields.map((field) => ((grade ?? observed) as JsonObject | undefined)?.[field]),
    ]);
  const runs = new Map(
    views.map((view) => {
      const alike = new Map<string, Alike>();
      const byItem = new Map(
        [...items].map((item) => [item, { indices: [] as number[], kinds: [] as Alike[] }]),
      );
      view.records.reading(() => {
        for (const cell of view.cells().values()) {
          if (cell.status === 'missing' && !cell.observed) continue;
          const key = keyOf(cell);
          const kind = alike.get(key) ?? { first: cell, indices: [] };
          if (kind.indices.push(cell.index) === 1) alike.set(key, kind);
          byItem.get(cell.item)?.indices.push(cell.index);
          byItem.get(cell.item)?.kinds.push(kind);
        }
      });
      return [view.run.id, { view, alike: [...alike.values()], byItem }];
    }),
  );
  return (query) =>
    distinct(query.runs).flatMap((run): CellList[] => {
      const indexed = runs.get(run);
      if (!indexed) return [];
      const { view, alike, byItem } = indexed;
      const named = indicesIn(run, query);
      if (named) return [{ view, indices: [...named] }];
      const rest = { ...query, items: undefined };
      const matches = ({ first }: Alike): boolean => matchesQuery(first, rest);
      if (!query.items) return alike.filter(matches).map(({ indices }) => ({ view, indices }));
      return distinct(query.items).map((item) => {
        const { indices = [], kinds = [] } = byItem.get(item) ?? {};
        return { view, indices: indices.filter((_, place) => matches(at(kinds, place))) };
      });
    });
}
