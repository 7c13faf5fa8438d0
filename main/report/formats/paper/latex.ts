import { at, sum } from '../../../base/lists.ts';
import type { Document, Figure, Text } from '../../../document/blocks.ts';
import { layOutChart } from '../../../document/draw/index.ts';
import { createLocale, type Locale } from '../../../document/locale.ts';
import { briefChangesOf, SIGNS, type Stretch } from '../changes.ts';
import { heatColour, spansOf, type Align, type GridCell } from '../grid.ts';
import {
  splitAlerts,
  writeBlocks,
  writeText,
  type BlockMarkup,
  type Caption,
  type InlineMarkup,
} from '../writer.ts';
import { preamble } from './latex-preamble.ts';
import { escapeLatex } from './latex-text.ts';
import { captionedParts, CELL_PADDING, type TablePart } from '../table-layout.ts';
import { sceneToTikz } from './tikz.ts';

/** A whole LaTeX document in one file, charts included. */
export function latexSource(document: Document): string {
  const locale = createLocale(document.lang);
  const markup = blockMarkup(locale);
  const { alerts, body } = splitAlerts(document.blocks);
  const text = [
    `\\begin{document}${document.brief ? '\\setcounter{secnumdepth}{0}' : ''}`,
    `{\\LARGE\\bfseries ${write(document.title)}\\par}`,
    `{\\small\\color{rbmuted}${write(document.byline)}\\par}\\medskip`,
    writeBlocks(alerts, { ...markup, caveat: (text) => caveat(text, 'rbbad') }, locale),
    `{\\large ${write(document.headline)}\\par}`,
    writeBlocks(body, markup, locale),
    '\\end{document}',
  ].join('\n\n');
  return `${preamble(document.lang, text)}\n${text}\n`;
}

const INLINE: InlineMarkup = {
  text: escapeLatex,
  code: (text) => `\\texttt{${escapeLatex(text)}}`,
  strong: (text) => `\\textbf{${escapeLatex(text)}}`,
  emphasis: (text) => `\\emph{${escapeLatex(text)}}`,
  // Printed, as on paper. Without `hyperref` the source also fits into a paper that has its own.
  link: (address, text) =>
    `${address === text ? '' : `${escapeLatex(text)} `}(\\texttt{${escapeLatex(address)}})`,
  badge: (text, tone) => `\\textcolor{rb${tone}}{\\textbf{${escapeLatex(text)}}}`,
  figure: (figure) => figureOf(figure, ' '),
};

const STACKED: InlineMarkup = { ...INLINE, figure: (figure) => figureOf(figure, '\\par') };

function figureOf({ figure, interval }: Figure, gap: string): string {
  const range = interval ? `${gap}\\textcolor{rbmuted}{\\mbox{${escapeLatex(interval.text)}}}` : '';
  return `\\mbox{${escapeLatex(figure)}}${range}`;
}

function write(text: Text): string {
  return writeText(text, INLINE);
}

function environment(name: string, options: string, lines: readonly string[]): string {
  return [`\\begin{${name}}${options}`, ...lines.filter((line) => line !== ''), `\\end{${name}}`].join('\n');
}

function caveat(text: Text, colour: string): string {
  return environment('rbcaveat', `{${colour}}`, [write(text)]);
}

function captionOf(caption: Caption | null): string {
  return caption ? `\\rbcaption{${caption.number}}{${write(caption.text)}}` : '';
}

function notesOf(notes: readonly Text[]): string {
  return notes.map((note) => `\\rbnote{${write(note)}}`).join('\n');
}

/** Not `verbatim`, which breaks no lines and ends wherever the text says `\end{verbatim}`. */
function verbatim(label: Text | null, stretches: readonly Stretch[], colour = '', sign = ''): string {
  const parts = stretches.map(({ text, changed }) =>
    changed ? `\\textcolor{${colour}}{\\bfseries{}${escapeLatex(text)}}` : `{}${escapeLatex(text)}`,
  );
  const heading = label === null ? '' : `\\rblabel{${write(label)}}\n`;
  return heading + environment('rbverbatim', `{${escapeLatex(sign)}}`, [`\\strut${parts.join('') || '{}'}`]);
}

const COLUMN_TYPES: Readonly<Record<Align, string>> = { left: 'L', right: 'R', center: 'C' };

function tableCell({ content, heat }: GridCell, markup: InlineMarkup): string {
  return (
    (heat === null ? '' : `\\cellcolor[HTML]{${heatColour(heat).toUpperCase()}}`) + writeText(content, markup)
  );
}

function tableHead({ columns, widths }: TablePart): string[] {
  const spans = spansOf(columns);
  const groups = spans.map(({ title, start, length }) => {
    const width = sum(widths.slice(start, start + length)) + (length - 1) * 2 * CELL_PADDING;
    return `\\multicolumn{${length}}{C{${width.toFixed(1)}pt}}{\\textbf{${write(title)}}}`;
  });
  const rules = spans.flatMap(({ title, start, length }) =>
    title === '' ? [] : `\\cmidrule(lr){${start + 1}-${start + length}}`,
  );
  const titles = columns.map(({ title }) => `\\textbf{${write(title)}}`);
  return [
    '\\toprule',
    ...(spans.length > 0 ? [`${groups.join(' & ')} \\\\`, rules.join(' ')] : []),
    `${titles.join(' & ')} \\\\`,
    '\\midrule',
  ];
}

function tablePart(part: TablePart, caption: Caption | null, notes: readonly Text[]): string {
  const { columns, rows, widths, fontSize } = part;
  const types = `{${columns.map(({ align }, index) => `${COLUMN_TYPES[align]}{${at(widths, index)}pt}`).join('')}}`;
  const size = `\\fontsize{${fontSize}}{${fontSize + 2}}\\selectfont`;
  const head = tableHead(part);
  const body = rows.map(
    (row) => `${row.map((cell) => tableCell(cell, part.stacked ? STACKED : INLINE)).join(' & ')} \\\\`,
  );
  if (part.short) {
    const table = environment('tabular', types, [...head, ...body, '\\bottomrule']);
    return environment('rbexhibit', '', [
      `${captionOf(caption)}\\par`,
      `{${size}\n${table}\\par}`,
      notesOf(notes),
    ]);
  }
  const title = `\\multicolumn{${columns.length}}{@{}l}{\\rlap{${captionOf(caption)}}} \\\\`;
  const frame = [title, ...head, '\\endfirsthead', ...head, '\\endhead', '\\bottomrule', '\\endfoot'];
  return `\\rbneed{8\\baselineskip}{${size}\n${environment('longtable', types, [...frame, ...body])}}\\vspace{-\\LTpost}\n${notesOf(notes)}`;
}

const LATIN_MODERN_WIDTH = 1.09;
const HEADINGS = ['section', 'subsection', 'subsubsection'];

function blockMarkup(locale: Locale): BlockMarkup {
  return {
    section: ({ title, depth }, body) =>
      `\\rbneed{12\\baselineskip}\\${HEADINGS[depth - 1] ?? 'subsubsection'}{${write(title.replace(/\s+/g, ' '))}}\n\n${body}`,
    paragraph: (text, quoted) =>
      quoted ? environment('rbindent', '{}\\itshape', [write(text)]) : write(text),
    // Not `itemize` or `enumerate`, which refuse to nest more than four deep.
    list: (items, start) =>
      environment(
        'rblist',
        '',
        items.map(({ text, below }, index) => {
          const marker = start === null ? '\\textbullet' : `${start + index}.`;
          return `\\rbitem{${marker}}${write(text)}${below && `\n\n${below}`}`;
        }),
      ),
    facts: (items) =>
      `{\\small\n${environment(
        'longtable',
        '{@{}L{128pt}L{334pt}@{}}',
        items.map(([label, value]) => `\\textcolor{rbmuted}{${write(label)}} & ${write(value)} \\\\`),
      )}}`,
    table: (grid, caption) =>
      captionedParts(grid, caption, locale, LATIN_MODERN_WIDTH)
        .map((entry) => tablePart(entry.part, entry.caption, entry.notes))
        .join('\n\n'),
    chart: ({ chart, note }, caption) =>
      environment('rbexhibit', '', [
        `${captionOf(caption)}\\par`,
        sceneToTikz(layOutChart(chart, locale)),
        notesOf(note ? [note] : []),
      ]),
    excerpt: (label, text) => verbatim(label, [{ text, changed: false }]),
    diff: (label, before, after) => {
      const changes = briefChangesOf(before, after);
      const removed = verbatim(label, changes.before, 'rbbad', SIGNS.before);
      return `${removed}\n${verbatim(null, changes.after, 'rbgood', SIGNS.after)}`;
    },
    caveat: (text) => caveat(text, 'rbwarning'),
  };
}
