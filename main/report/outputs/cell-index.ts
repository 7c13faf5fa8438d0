import type { RunView } from '../../analysis/run-view.ts';
import { matchesQuery, type CellQuery, type MeasuredCell } from '../../base/cells.ts';
import type { JsonObject } from '../../base/json.ts';
import { at, distinct } from '../../base/lists.ts';

/** The cells that a query selects, in lists. Cells that were never measured have no output and are in none. */
export type CellIndex = (query: CellQuery) => MeasuredCell[][];

/**
 * A large report asks thousands of queries of a million cells. Cells that none of `queries` can tell
 * apart, other than by item, share a list, and one of them answers for all.
 */
export function indexCells(views: readonly RunView[], queries: readonly CellQuery[]): CellIndex {
  const fields = distinct(queries.flatMap((query) => Object.keys(query.grade ?? {})));
  const keyOf = ({ subject, source, variant, pass, status, grade }: MeasuredCell): string =>
    JSON.stringify([
      subject,
      source,
      variant,
      pass,
      status,
      fields.map((field) => (grade as JsonObject | null)?.[field]),
    ]);
  const needsItems = queries.some((query) => query.items);
  const runs = new Map(
    views.map((view) => {
      const cells = view.cells().filter((cell) => cell.status !== 'missing');
      const byItem = Map.groupBy(needsItems ? cells : [], (cell) => cell.item);
      return [view.run.id, { alike: [...Map.groupBy(cells, keyOf).values()], byItem }];
    }),
  );
  return (query) =>
    distinct(query.runs).flatMap((run) => {
      const { alike = [], byItem } = runs.get(run) ?? {};
      if (!query.items) return alike.filter((cells) => matchesQuery(at(cells, 0), query));
      const rest = { ...query, items: undefined };
      return distinct(query.items).map(
        (item) => byItem?.get(item)?.filter((cell) => matchesQuery(cell, rest)) ?? [],
      );
    });
}
