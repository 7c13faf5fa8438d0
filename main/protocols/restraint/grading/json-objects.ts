/** A well-formed JSON object within a text. */
export interface ObjectSpan {
  start: number;
  end: number;
  /** Its own keys. */
  keys: ReadonlySet<string>;
  /** At any depth. `JSON.parse` would keep the last value in silence. */
  repeatsKey: boolean;
  depth: number;
}

type Token = 'value' | 'key' | 'colon' | 'comma';

/**
 * The outermost JSON objects in a text. An object within a broken one is part of it and is not listed.
 *
 * A scan marks every brace that it reads outside a string, and no later scan starts at one. So only a
 * scan that takes strings and the gaps between them the other way round reads the same text again, and
 * the time is linear.
 */
export function findObjects(text: string): ObjectSpan[] {
  const spans: ObjectSpan[] = [];
  const visited = new Set<number>();
  let start = text.indexOf('{');
  while (start !== -1) {
    const span = visited.has(start) ? null : scanObject(text, start, visited);
    if (span) spans.push(span);
    start = text.indexOf('{', span ? span.end : start + 1);
  }
  return spans;
}

/** Without recursion, as a model can nest deeper than the stack. */
function scanObject(text: string, start: number, visited: Set<number>): ObjectSpan | null {
  const span = { start, end: start + 1, keys: new Set<string>(), repeatsKey: false, depth: 1 };
  // The keys of each open object; null for an open array.
  const open: (Set<string> | null)[] = [span.keys];
  let awaited: Token = 'key';
  let mayClose = true;
  while (open.length > 0) {
    const from = skipSpace(text, span.end);
    const char = text[from];
    const keys = open.at(-1);
    const closes: boolean = mayClose && char === (keys ? '}' : ']');
    span.end = from + 1;
    if (closes) {
      open.pop();
      awaited = 'comma';
    } else if (awaited === 'comma' || awaited === 'colon') {
      if (char !== (awaited === 'comma' ? ',' : ':')) return null;
      awaited = awaited === 'comma' && keys ? 'key' : 'value';
    } else if (awaited === 'key') {
      span.end = endOfString(text, from);
      if (span.end === -1) return null;
      const key = JSON.parse(text.slice(from, span.end)) as string;
      if (keys?.has(key)) span.repeatsKey = true;
      keys?.add(key);
      awaited = 'colon';
    } else if (char === '{' || char === '[') {
      visited.add(from);
      span.depth = Math.max(span.depth, open.push(char === '{' ? new Set() : null));
      awaited = char === '{' ? 'key' : 'value';
    } else {
      span.end = char === '"' ? endOfString(text, from) : endOfMatch(LITERAL, text, from);
      if (span.end === -1) return null;
      awaited = 'comma';
    }
    mayClose = awaited === 'comma' || char === '{' || char === '[';
  }
  return span;
}

const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

function skipSpace(text: string, from: number): number {
  let index = from;
  while (index < text.length && ' \t\r\n'.includes(text.charAt(index))) index++;
  return index;
}

function endOfMatch(sticky: RegExp, text: string, from: number): number {
  sticky.lastIndex = from;
  return sticky.test(text) ? sticky.lastIndex : -1;
}

function endOfString(text: string, from: number): number {
  if (text[from] !== '"') return -1;
  let index = from + 1;
  // Past the end the code is NaN, which ends the loop as a control character does.
  while (index !== -1 && text.charCodeAt(index) >= 0x20) {
    if (text[index] === '"') return index + 1;
    index = text[index] === '\\' ? endOfMatch(ESCAPE, text, index) : index + 1;
  }
  return -1;
}
