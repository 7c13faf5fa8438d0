/**
 * Markdown with references, as blocks. Each reference is swapped for a mark before the Markdown is parsed and filled
 * in afterwards, so its brackets are never taken for markup, and neither is what a model or a data set wrote.
 */
import { badInput, type Place, type Problem, RigbookError } from '../../base/errors.ts';
import { at, stretches } from '../../base/lists.ts';
import type { Block, Inline, Text } from '../../document/blocks.ts';
import { cellParts, inlinesOf, plainText } from '../../document/plain.ts';
import { proseBlocks } from '../prose.ts';
import type { Resolved } from './sources.ts';

export interface Written {
  /** Between the braces. */
  text: string;
  line: number;
  column: number;
}

/** Given a reference's text it throws a bad-input error, or answers. */
export type Resolver = (reference: Written) => Resolved;

interface Slot extends Written {
  whole: string;
  isAlone: boolean;
  isUsed: boolean;
}

/** `\{{` is no reference. One that is never closed ends with its line, so that the error is there. */
const REFERENCE = /\\\{\{|\{\{(?:((?:(?!\{\{|\}\}|\n\n)[^]){0,2000})\}\})?/g;
/** Noncharacters, which no text is meant to hold. */
const [OPEN, CLOSE] = ['\ufdd0', '\ufdd1'];
/** In a heading or a link they have been spelled out. */
const MARK = /\ufdd0(\d+)\ufdd1|<U\+FDD0>(\d+)<U\+FDD1>/;

export function filledBlocks(
  markdown: string,
  start: Place & { line: number },
  resolve: Resolver,
  problems: Problem[],
): Block[] {
  const text = markdown.replace(new RegExp(MARK, 'g'), '\ufffd');
  const slots: Slot[] = [];
  let [line, seen] = [start.line, 0];
  const marked = text.replace(REFERENCE, (whole: string, inner: string | undefined, offset: number) => {
    if (whole.startsWith('\\')) return whole;
    line += text.slice(seen, offset).split('\n').length - 1;
    seen = offset;
    const before = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
    const isAlone =
      before.trim() === '' &&
      /^[ \t]*(\n|$)/.test(text.slice(offset + whole.length, offset + whole.length + 200));
    slots.push({ whole, text: inner ?? '', line, column: before.length + 1, isAlone, isUsed: false });
    return `${OPEN}${slots.length - 1}${CLOSE}`;
  });

  const complain = ({ line: where, column }: Slot, found: readonly Problem[]): void =>
    void problems.push(
      ...found.map((problem) => ({ ...problem, place: { file: start.file, line: where, column } })),
    );

  /** The text's stretches and slots in turn. */
  const pieces = (content: string): (string | Slot)[] =>
    content.split(MARK).flatMap((piece: string | undefined, index): (string | Slot)[] => {
      if (!piece) return [];
      return index % 3 === 0 ? [piece] : [Object.assign(at(slots, Number(piece)), { isUsed: true })];
    });
  const verbatim = (content: string): string =>
    pieces(content)
      .map((piece) => (typeof piece === 'string' ? piece : piece.whole))
      .join('');

  const answer = (slot: Slot, mayBeBlock: boolean): (Inline | Block[])[] => {
    try {
      if (slot.whole === '{{')
        throw badInput(
          'A reference begins here and does not end.',
          'Close it with }}, or write \\{{ for two braces.',
        );
      const resolved = resolve(slot);
      if ('inlines' in resolved) return resolved.inlines;
      if (mayBeBlock && slot.isAlone) return [resolved.blocks];
      throw badInput(
        `${slot.whole} is a table, a chart or a list, which cannot stand within a sentence.`,
        'Give it a line of its own.',
      );
    } catch (error) {
      if (!(error instanceof RigbookError) || error.failure !== 'bad-input') throw error;
      complain(slot, error.problems);
      return [{ badge: slot.whole, tone: 'bad' }];
    }
  };

  const fill = (content: Text, mayBeBlock = false): (Inline | Block[])[] =>
    inlinesOf(content).flatMap((inline): (Inline | Block[])[] => {
      const styled = (words: string, style: (piece: string) => Inline): (Inline | Block[])[] =>
        pieces(words).flatMap((piece) =>
          typeof piece === 'string' ? [style(piece)] : answer(piece, mayBeBlock),
        );
      if (typeof inline === 'string') return styled(inline, (piece) => piece);
      if ('strong' in inline) return styled(inline.strong, (strong) => ({ strong }));
      if ('emphasis' in inline) return styled(inline.emphasis, (emphasis) => ({ emphasis }));
      if ('link' in inline) return styled(inline.text, (words) => ({ link: inline.link, text: words }));
      return ['code' in inline ? { code: verbatim(inline.code) } : inline];
    });
  const sentence = (content: Text): Inline[] => fill(content) as Inline[];

  const filled = (block: Block): Block[] => {
    switch (block.type) {
      case 'section':
        return [{ ...block, title: plainText(sentence(block.title)), blocks: block.blocks.flatMap(filled) }];
      case 'paragraph':
        return paragraphsOf(fill(block.text, true), block.quoted);
      case 'list': {
        const entries = block.items.map(
          (item, index) => [sentence(item), block.below?.[index]?.flatMap(filled) ?? []] as const,
        );
        return [{ ...block, items: entries.map(([item]) => item), below: entries.map(([, below]) => below) }];
      }
      case 'table':
        return [
          {
            ...block,
            columns: block.columns.map((column) => ({ ...column, title: sentence(column.title) })),
            rows: block.rows.map((row) => row.map((cell) => sentence(cellParts(cell).content))),
          },
        ];
      case 'excerpt':
        return [{ ...block, text: verbatim(block.text) }];
      default:
        return [block];
    }
  };

  const blocks = proseBlocks(marked).flatMap(filled);
  for (const slot of slots.filter(({ isUsed }) => !isUsed))
    complain(slot, [
      { message: `${slot.whole} stands where no text is shown.`, remedy: 'Move it into a sentence.' },
    ]);
  return blocks;
}

/** A table on a line of its own parts the paragraph around it. */
function paragraphsOf(parts: readonly (Inline | Block[])[], quoted: boolean | undefined): Block[] {
  const blocks: Block[] = [];
  for (const [isBlocks, stretch] of stretches(parts, Array.isArray)) {
    const own = [...stretch];
    if (isBlocks) blocks.push(...(own as Block[][]).flat());
    else if (plainText(own as Inline[]).trim() !== '')
      blocks.push({ type: 'paragraph', text: own as Inline[], quoted });
  }
  return blocks;
}
