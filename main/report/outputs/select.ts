import type { RunView } from '../../analysis/run-view.ts';
import { matchesQuery, type CellQuery, type MeasuredCell } from '../../base/cells.ts';
import { canonicalJson } from '../../base/json.ts';
import { at, count, sum } from '../../base/lists.ts';
import { indexCells } from './cell-index.ts';

export interface Chosen {
  view: RunView;
  cell: MeasuredCell;
}

export interface Selection {
  /** By run, subject and item. */
  chosen: Chosen[];
  /** How many cells have an output or an error. */
  measured: number;
  /** The distinct sets of cells behind the figures, and how many of them have a cell among the chosen. */
  figures: { all: number; covered: number };
  total(query: CellQuery): number;
}

export interface Limits {
  /** Up to this many cells, all are chosen. */
  all: number;
  /** Otherwise this many. */
  some: number;
}

interface Demand {
  query: CellQuery;
  lists: MeasuredCell[][];
  total: number;
  /** How many of its cells are chosen. */
  met: number;
}

export function selects(query: CellQuery, { view, cell }: Chosen): boolean {
  return query.runs.includes(view.run.id) && matchesQuery(cell, query);
}

/** All cells of a small run. Of a large one, a cell for each figure in reading order, then a second, and so on. */
export function selectCells(
  views: readonly RunView[],
  queries: readonly CellQuery[],
  limits: Limits,
): Selection {
  const everything = { runs: views.map(({ run }) => run.id) };
  const index = indexCells(views, queries);
  const total = (query: CellQuery): number => sum(index(query).map((cells) => cells.length));
  const measured = total(everything);
  const unique = new Map([...queries, everything].map((query) => [canonicalJson(query), query]));
  const demands = [...unique.values()]
    .map((query) => ({ query, lists: index(query), total: total(query), met: 0 }))
    .filter((demand) => demand.total > 0);
  const isSmall = measured <= limits.all;
  const taken = isSmall ? null : drawInRounds(views, demands, Math.min(measured, limits.some));
  const chosen = views.flatMap((view) => {
    const cells = view.cells().filter((cell) => taken?.has(cell) ?? cell.status !== 'missing');
    return [...Map.groupBy(cells, (cell) => cell.subject).values()].flatMap((own) =>
      own.sort((a, b) => a.position - b.position).map((cell) => ({ view, cell })),
    );
  });
  const figures = demands.filter(({ query }) => query !== everything);
  const covered = count(figures, ({ met }) => isSmall || met > 0);
  return { chosen, measured, figures: { all: figures.length, covered }, total };
}

function drawInRounds(views: readonly RunView[], demands: Demand[], wanted: number): Set<MeasuredCell> {
  const taken = new Set<MeasuredCell>();
  for (let round = 1; taken.size < wanted; round++) {
    for (const demand of demands) {
      if (taken.size === wanted || demand.met >= Math.min(round, demand.total)) continue;
      const cell = draw(demand, taken);
      taken.add(cell);
      const view = views.find((candidate) => candidate.cells()[cell.index] === cell) ?? at(views, 0);
      for (const other of demands) if (selects(other.query, { view, cell })) other.met++;
    }
  }
  return taken;
}

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Steps of the golden ratio spread evenly however many are taken, and need no seed. */
function draw(demand: Demand, taken: ReadonlySet<MeasuredCell>): MeasuredCell {
  const start = Math.floor(((taken.size * GOLDEN_RATIO) % 1) * demand.total);
  for (let step = 0; ; step++) {
    const cell = nth(demand.lists, (start + step) % demand.total);
    if (!taken.has(cell)) return cell;
  }
}

function nth(lists: readonly MeasuredCell[][], position: number): MeasuredCell {
  let list = 0;
  while (position >= at(lists, list).length) position -= at(lists, list++).length;
  return at(at(lists, list), position);
}
