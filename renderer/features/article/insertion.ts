export interface Insertion {
  text: string;
  /** Just behind what was inserted. */
  cursor: number;
}

/** The text with a reference in place of its selection. Nothing goes into the front matter. */
export function withReference(
  text: string,
  selection: [start: number, end: number],
  reference: string,
  isBlock: boolean,
): Insertion {
  const [start, end] = selection[0] < frontMatterOf(text).length ? [text.length, text.length] : selection;
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const inserted = isBlock ? `${before.trimEnd()}\n\n{{${reference}}}\n\n` : `${before}{{${reference}}}`;
  return { text: inserted + (isBlock ? after.trimStart() : after), cursor: inserted.length };
}

export function frontMatterOf(text: string): string {
  return /^\s*---[^]*?\n---[ \t]*(\n|$)/.exec(text)?.[0] ?? '';
}
