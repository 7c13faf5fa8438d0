import MarkdownIt, { type Token } from 'markdown-it';
import type { Block, Inline, Table, TableColumn } from '../document/blocks.ts';
import { plainText } from '../document/plain.ts';
import { isSafeLink } from './formats/links.ts';

interface Node {
  token: Token;
  children: Node[];
}

/** The author's Markdown as blocks. Raw HTML stays text, and only web and mail addresses become links. */
export function proseBlocks(markdown: string): Block[] {
  const tokens = new MarkdownIt({ html: false }).parse(markdown, {});
  return sections(treeOf(tokens));
}

function treeOf(tokens: readonly Token[]): Node[] {
  const roots: Node[] = [];
  const open: Node[] = [];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const node = { token, children: treeOf(token.children ?? []) };
    (open.at(-1)?.children ?? roots).push(node);
    if (token.nesting > 0) open.push(node);
  }
  return roots;
}

/** A heading holds what follows it, up to the next heading of its rank or above. */
function sections(nodes: readonly Node[]): Block[] {
  const top: Block[] = [];
  const open: { tag: string; blocks: Block[] }[] = [];
  for (const node of nodes) {
    const { type, tag } = node.token;
    if (type !== 'heading_open') {
      (open.at(-1)?.blocks ?? top).push(...blocksOf(node));
      continue;
    }
    while ((open.at(-1)?.tag ?? '') >= tag) open.pop();
    const blocks: Block[] = [];
    const title = plainText(inlinesIn(node));
    (open.at(-1)?.blocks ?? top).push({ type: 'section', id: idOf(node), title, blocks });
    open.push({ tag, blocks });
  }
  return top;
}

function idOf({ token }: Node): string {
  return `prose-${(token.map?.[0] ?? 0) + 1}`;
}

function blocksOf(node: Node): Block[] {
  switch (node.token.type) {
    case 'paragraph_open':
    case 'heading_open':
      return [{ type: 'paragraph', text: inlinesIn(node) }];
    case 'blockquote_open':
      return node.children
        .flatMap(blocksOf)
        .map((block) => (block.type === 'paragraph' ? { ...block, quoted: true } : block));
    case 'bullet_list_open':
    case 'ordered_list_open':
      return [listOf(node)];
    case 'fence':
    case 'code_block':
      return [{ type: 'excerpt', label: '', text: node.token.content.replace(/\n$/, '') }];
    case 'table_open':
      return [tableOf(node)];
    default:
      return [];
  }
}

function listOf({ token, children }: Node): Block {
  const entries = children.map((item) => {
    const blocks = item.children.flatMap(blocksOf);
    const [first, ...rest] = blocks;
    return first?.type === 'paragraph' ? { text: first.text, below: rest } : { text: '', below: blocks };
  });
  return {
    type: 'list',
    ordered: token.type === 'ordered_list_open',
    start: Number(token.attrGet('start') ?? 1),
    items: entries.map((entry) => entry.text),
    below: entries.map((entry) => entry.below),
  };
}

function tableOf(node: Node): Table {
  const [head = [], ...rows] = node.children.flatMap((part) => part.children.map((row) => row.children));
  const columns = head.map((cell): TableColumn => {
    const style = String(cell.token.attrGet('style'));
    const align = (['right', 'center'] as const).find((side) => style.endsWith(side));
    return { title: inlinesIn(cell), align };
  });
  return { type: 'table', id: idOf(node), caption: '', columns, rows: rows.map((row) => row.map(inlinesIn)) };
}

function inlinesIn(node: Node): Inline[] {
  return node.children.flatMap(inlinesOfNode);
}

function inlinesOfNode(node: Node): Inline[] {
  const { token } = node;
  const styled = (style: (text: string) => Inline): Inline[] =>
    inlinesIn(node).map((inline) => (typeof inline === 'string' ? style(inline) : inline));
  switch (token.type) {
    case 'inline':
      return inlinesIn(node);
    case 'softbreak':
      return [' '];
    case 'hardbreak':
      return ['\n'];
    case 'code_inline':
      return [{ code: token.content }];
    case 'strong_open':
      return styled((strong) => ({ strong }));
    case 'em_open':
      return styled((emphasis) => ({ emphasis }));
    // Without its marks, struck-out text would read as a claim.
    case 's_open':
      return ['~~', ...inlinesIn(node), '~~'];
    // An image becomes a link, as a report loads nothing from elsewhere.
    case 'link_open':
    case 'image': {
      const link = String(token.attrGet('href') ?? token.attrGet('src'));
      return isSafeLink(link) ? [{ link, text: plainText(inlinesIn(node)) || link }] : inlinesIn(node);
    }
    default:
      return token.content === '' ? [] : [token.content];
  }
}
