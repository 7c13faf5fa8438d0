import { at } from '../../base/lists.ts';
import type { Block, Figure, Inline, Table, TableCell, Text } from '../../document/blocks.ts';
import { picking, quoted } from '../../document/paths.ts';
import { cellParts, inlinesOf, isFigure } from '../../document/plain.ts';
import type { GridCell } from '../formats/grid.ts';
import { twoExamples } from '../sections/examples.ts';
import { partsOf } from './parts.ts';
import type { Source } from './sources.ts';

/** What the window offers to insert: a run's finding, tables and charts, each figure with its reference as its `path`. */
export interface Offer {
  reference: string;
  /** It needs a line of its own. */
  isBlock: boolean;
  blocks: Block[];
}

export function offersOf(name: string, source: Source): Offer[] {
  const { basis } = source;
  const run = quoted(name, /^[\p{L}\p{N}_-]+$/u);
  const offer = (id: string, blocks: Block[], isBlock = true): Offer => ({
    reference: `${run}#${id}`,
    isBlock,
    blocks,
  });
  const cited = (text: Text, references: ReadonlyMap<Figure, string> = new Map()): Inline[] =>
    inlinesOf(text).map((inline) => {
      if (!isFigure(inline)) return inline;
      const path = inline.path && source.results() ? `${run}.${inline.path}` : references.get(inline);
      return { ...inline, path: inline.value === null ? undefined : path };
    });
  const withReferences = (table: Table): Table => {
    const placed = [...Map.groupBy(source.figuresOf(table), ({ where }) => picking(where))].filter(
      ([, alike]) => alike.length === 1,
    );
    const references = new Map(
      placed.map(([where, alike]) => [at(alike, 0).figure, `${run}#${table.id}${where}`]),
    );
    const cellOf = ({ content, heat }: GridCell): TableCell =>
      heat === null ? cited(content, references) : { content: cited(content, references), heat };
    return { ...table, rows: table.rows.map((row) => row.map(cellParts).map(cellOf)) };
  };
  const examples = twoExamples(basis, false);
  return [
    offer('finding', [{ type: 'paragraph', text: cited(basis.presentation.headline) }], false),
    ...partsOf(basis).map((part) => offer(part.id, [part.type === 'table' ? withReferences(part) : part])),
    ...(examples.length > 0 ? [offer('examples', examples)] : []),
  ];
}
