import type { GradedCells } from '../../analysis/graded-cells.ts';
import { type CellQuery, matchesQuery } from '../../base/cells.ts';
import { distinct } from '../../base/lists.ts';
import type { Block } from '../../document/blocks.ts';
import { shorten } from '../../document/plain.ts';
import { allBlocks, allQueries } from '../../document/walk.ts';
import type { Basis } from '../basis.ts';
import { shortenVersions } from '../formats/changes.ts';
import { cellName, section } from '../words.ts';

const MOST_QUOTED = 2;
const LONGEST_QUOTE = 1200;

/**
 * The protocol's examples. It never sees the rows of a data set, so where it can only point at cells,
 * the first that have a baseline, or else the first of all, are quoted here.
 */
export function exampleBlocks(
  { presentation: { examples }, views, locale }: Basis,
  withhold: boolean,
): Block[] {
  if (withhold || allBlocks(examples).some(isQuote)) return examples;
  const named = allQueries(examples)
    .filter((query) => query.items?.length === 1)
    .slice(0, 4 * MOST_QUOTED);
  const quoted = views.flatMap((view) => {
    const queries = named.filter(({ runs }) => runs.includes(view.run.id));
    const indices = distinct(queries.flatMap((query) => lastMatch(view.cells(), query) ?? []));
    const cells = indices.map((index) => view.cells().at(index));
    const variants = cells.filter((cell) => cell.baseline !== null);
    return (variants.length > 0 ? variants : cells).map((cell) => ({ view, cell }));
  });
  const quotes = quoted.slice(0, MOST_QUOTED).flatMap(({ view, cell }) => {
    const blocks = view.protocol.cell.blocks(view.rig, view.shown(cell), locale).filter(isQuote);
    return section('example', cellName(cell, locale), blocks.map(brief));
  });
  return [...examples, ...quotes];
}

function lastMatch(cells: GradedCells, query: CellQuery): number | undefined {
  const ofItem = [...cells.plan.values().filter(({ item }) => query.items?.includes(item))];
  return ofItem.findLast(({ index }) => matchesQuery(cells.at(index), query))?.index;
}

function isQuote({ type }: Block): boolean {
  return type === 'excerpt' || type === 'diff';
}

function brief(block: Block): Block {
  if (block.type === 'excerpt') return { ...block, text: shorten(block.text, LONGEST_QUOTE) };
  if (block.type !== 'diff') return block;
  return { ...block, ...shortenVersions(block.before, block.after, LONGEST_QUOTE) };
}
