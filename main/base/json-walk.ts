import { createScanner } from 'jsonc-parser';

/** What `JSON.parse` does not tell: where a value ends, how its numbers are spelled, and that a key repeats. */
export interface JsonVisitor {
  /** `depth` counts from 1. */
  open?(bracket: '{' | '[', depth: number, offset: number): void;
  close?(): void;
  key?(key: string, isRepeated: boolean, depth: number, offset: number): void;
  /** A number, `true`, `false`, `null` or a constant of Python, as it is written. */
  literal?(written: string, offset: number): void;
  text?(value: string): void;
}

export interface WalkOptions {
  /** Whether `NaN`, `Infinity` and `-Infinity` are values, as Python writes them. */
  python?: boolean;
  deepest?: number;
}

/** `offset` is just past the value, or where it goes wrong. */
export interface Walked {
  offset: number;
  fault: 'unexpected' | 'unclosed' | 'too-deep' | null;
}

/** The library's kinds of token, which it declares as a const enum. */
const [STRING, UNKNOWN] = [10, 16];
const SPACE = /[ \t\r\n]*/y;
const CONSTANT = /NaN|-?Infinity/y;

/** Reads the one JSON value that starts at `start`. It does not recurse, as a model can nest deeper than the stack. */
export function walkJson(
  text: string,
  start: number,
  visitor: JsonVisitor,
  { python = false, deepest = Infinity }: WalkOptions = {},
): Walked {
  const scanner = createScanner(text);
  // The keys of each open object; null for an open list.
  const open: (Set<string> | null)[] = [];
  let awaited: 'value' | 'key' | ':' | ',' = 'value';
  let [end, mayClose] = [start, false];
  do {
    SPACE.lastIndex = end;
    SPACE.test(text);
    const offset = SPACE.lastIndex;
    const [char, keys] = [text[offset], open.at(-1)];
    const unexpected: Walked = { offset, fault: 'unexpected' };
    if (char === undefined) return { offset, fault: 'unclosed' };
    end = offset + 1;
    if (mayClose && char === (keys ? '}' : ']')) {
      open.pop();
      visitor.close?.();
      awaited = ',';
    } else if (awaited === ',' || awaited === ':') {
      if (char !== awaited) return unexpected;
      awaited = awaited === ',' && keys ? 'key' : 'value';
    } else if (awaited === 'value' && (char === '{' || char === '[')) {
      if (open.push(char === '{' ? new Set() : null) > deepest) return { offset, fault: 'too-deep' };
      visitor.open?.(char, open.length, offset);
      awaited = char === '{' ? 'key' : 'value';
    } else if (python && awaited === 'value' && ((CONSTANT.lastIndex = offset), CONSTANT.test(text))) {
      end = CONSTANT.lastIndex;
      visitor.literal?.(text.slice(offset, end), offset);
      awaited = ',';
    } else {
      if (!(awaited === 'key' ? '"' : '"-0123456789tfn').includes(char)) return unexpected;
      scanner.setPosition(offset);
      const token: number = scanner.scan();
      end = scanner.getPosition();
      if (token === UNKNOWN || Number(scanner.getTokenError()) !== 0)
        return end < text.length ? unexpected : { offset, fault: 'unclosed' };
      const value = scanner.getTokenValue();
      if (awaited === 'key') {
        visitor.key?.(value, keys?.has(value) === true, open.length, offset);
        keys?.add(value);
      } else if (token === STRING) visitor.text?.(value);
      else visitor.literal?.(value, offset);
      awaited = awaited === 'key' ? ':' : ',';
    }
    mayClose = awaited === ',' || char === '{' || char === '[';
  } while (open.length > 0);
  return { offset: end, fault: null };
}
