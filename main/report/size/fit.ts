/** How large a report may be, whatever the design of its study. A CSV is never cut. */
import { at, sum } from '../../base/lists.ts';
import type { Block, Document } from '../../document/blocks.ts';
import type { Locale } from '../../document/locale.ts';
import { plainText } from '../../document/plain.ts';
import { allBlocks } from '../../document/walk.ts';
import type { Format, Report } from '../report.ts';
import { cutBlocks, type Limits } from './cut-blocks.ts';
import { cutChart, cutTable, type ExhibitLimits } from './cut-exhibits.ts';
import { cutText } from './cut-text.ts';
import { estimatedPages } from './pages.ts';

const SHORT_PAGES = 4;
/** The estimate must leave room for LaTeX and a browser, which set the same words more widely. */
const SHORT_ROOM = 3.6;

/** What a short report keeps of a table or a chart that it cannot show whole. */
const SHORT_START = 12;

type Limit = Exclude<keyof Limits, 'start'>;

/** Each limit of a short report, from loose to tight, in the order in which they get spare room. */
const STEPS: Readonly<Record<Limit, readonly number[]>> = {
  remarks: [24, 16, 12, 8, 8, 8, 4, 2, 1],
  items: [40, 24, 16, 12, 10, 8, 5, 2, 1],
  characters: [4000, 2000, 1200, 900, 600, 400, 240, 120, 30],
  columns: [36, 24, 16, 13, 9, 7, 5, 4, 3],
  rows: [60, 30, 20, 12, 8, 5, 3, 2, 1],
  height: [840, 640, 460, 320, 220, 160, 100, 60, 30],
  exhibits: [6, 3, 2, 1, 1, 1, 1, 1, 1],
};

/** `parts` follow each other, and are cut apart, so that a long one cannot push another out. */
export function fitShort(
  opening: Omit<Document, 'blocks'>,
  parts: readonly Block[][],
  locale: Locale,
): Report {
  const within = (limits: Limits): Document => ({
    ...opening,
    title: plainText(cutText(opening.title, Math.max(60, limits.characters / 4))),
    byline: cutText(opening.byline, limits.characters),
    headline: cutText(opening.headline, 4 * limits.characters),
    blocks: parts.flatMap((blocks) => cutBlocks(blocks, limits, locale)),
  });
  const fitted = (share: number): Document =>
    within(loosest((limits) => estimatedPages(within(limits), locale) <= SHORT_ROOM * share));
  return { document: fitted(1), bound: { pages: SHORT_PAGES, fitted } };
}

/** All limits tighten in step until it fits. Then each gets back what it can, so little is cut in vain. */
function loosest(fits: (limits: Limits) => boolean): Limits {
  const names = Object.keys(STEPS) as Limit[];
  const levels = STEPS.rows.map((_, level): Limits => {
    const steps = Object.fromEntries(names.map((name) => [name, at(STEPS[name], level)]));
    return { ...(steps as Record<Limit, number>), start: SHORT_START };
  });
  let limits = levels.find(fits) ?? at(levels, levels.length - 1);
  for (const name of names) {
    const looser = STEPS[name]
      .filter((most) => most > limits[name])
      .map((most) => ({ ...limits, [name]: most }));
    limits = looser.find(fits) ?? limits;
  }
  return limits;
}

/** On paper, a taller chart would shrink beyond reading, and more cells take Typst too much memory. */
const ON_PAPER = { cells: 12_000, height: 1300 };
const ON_SCREEN = { cells: 150_000, height: 6000 };
const ROWS = [Infinity, 5000, 2000, 1000, 500, 200, 100, 50, 20];

/** Where a full report or an article has too many cells, its longest tables are cut first. The history never is. */
export function fitFull(document: Document, format: Format, locale: Locale): Document {
  if (format === 'csv') return document;
  const { cells, height } = format === 'html' ? ON_SCREEN : ON_PAPER;
  const tables = allBlocks(document.blocks).filter((block) => block.type === 'table');
  const fits = (most: number): boolean =>
    sum(tables.map(({ rows, columns }) => Math.min(rows.length, most) * columns.length)) <= cells;
  const rows = ROWS.find(fits) ?? at(ROWS, ROWS.length - 1);
  const limits: ExhibitLimits = { rows, columns: Infinity, height, start: Infinity };
  const cut = (block: Block): Block => {
    if (block.type === 'table') return cutTable(block, limits, locale);
    if (block.type === 'chart') return cutChart(block, limits, locale);
    return block.type === 'section' && block.id !== 'history'
      ? { ...block, blocks: block.blocks.map(cut) }
      : block;
  };
  return { ...document, blocks: document.blocks.map(cut) };
}
