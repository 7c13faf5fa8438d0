/** The tables and charts of a report, for an article to place. */
import type { Block, Figure, Table } from '../../document/blocks.ts';
import { createLocale } from '../../document/locale.ts';
import { cellParts, inlinesOf, isFigure, plainText } from '../../document/plain.ts';
import { allBlocks, figuresOf, queryOf } from '../../document/walk.ts';
import type { Basis } from '../basis.ts';
import { fullTitle, type GridCell, gridOf } from '../formats/grid.ts';
import { createNamer } from '../formats/writer.ts';
import { comparisonBlocks } from '../sections/comparison.ts';
import { ruleBlocks } from '../sections/rules.ts';

export type Part = Table | Extract<Block, { type: 'chart' }>;

/** Under ids that are unique and the same in both languages. Those that cost most to make come last. */
export function* partsOf(basis: Basis): Generator<Part, undefined> {
  const { presentation } = basis;
  const nameOf = createNamer();
  const sections = [
    () => presentation.lead,
    () => presentation.overview,
    () => presentation.examples,
    () => ruleBlocks(basis),
    () => presentation.details,
    () => comparisonBlocks(basis),
  ];
  for (const blocksOf of sections) {
    for (const block of allBlocks(blocksOf()))
      if ((block.type === 'table' || block.type === 'chart') && block.caption !== '')
        yield { ...block, id: nameOf(block.id) };
  }
}

/** A figure of a table, by names that do not depend on the article's language or on the order of rows. */
export interface PlacedFigure {
  where: Record<string, string>;
  figure: Figure;
}

/** `english` is the same table in English, which gives the names. */
export function figuresIn(table: Table, english: Table): PlacedFigure[] {
  const { columns, rows } = gridOf(english, createLocale('en'));
  const isResult = ({ content }: GridCell): boolean =>
    inlinesOf(content).some((inline) => isFigure(inline) || queryOf(inline));
  return rows.flatMap((cells, rowIndex) => {
    const row = cells
      .slice(0, Math.max(1, cells.findIndex(isResult)))
      .map(({ content }) => plainText(content))
      .join(' / ');
    return columns.flatMap((heading, columnIndex) => {
      const column = plainText(fullTitle(heading));
      return figuresOf(cellParts(table.rows[rowIndex]?.[columnIndex] ?? '').content).map(
        (figure, index, { length }) => ({
          where: { row, column, ...(length > 1 && { figure: String(index + 1) }) },
          figure,
        }),
      );
    });
  });
}
