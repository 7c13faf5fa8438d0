/** `[subject=guard, source="my data"]`: picks the entry of a list in `results`. */
export function picking(fields: Record<string, string | number>): string {
  const pairs = Object.entries(fields).map(([key, value]) => `${key}=${quoted(String(value))}`);
  return `[${pairs.join(', ')}]`;
}

/** A key or a value as a reference spells it. */
export function quoted(text: string, plain = /^[\p{L}\p{N}_:./+-]+$/u): string {
  return plain.test(text) ? text : JSON.stringify(text).replaceAll('}', '\\u007d');
}

/** `.vague`, or `."two words"` */
export function field(key: string): string {
  return `.${quoted(key, /^[\p{L}\p{N}_-]+$/u)}`;
}
