/**
 * JSON as Python's `json` reads it and writes it compactly: sorted keys, no spaces, non-ASCII kept.
 * `JSON.parse` cannot do this: it turns 10.0 into 10 and rounds long integers, which changes tokens.
 */

export interface CompactValue {
  json: string;
  /** Where the value ends in the text. */
  end: number;
}

/** Python gives up at about this depth too. */
const MAX_DEPTH = 900;

/** The JSON value with which the text begins, or null if it begins with none. */
export function leadingJson(text: string): CompactValue | null {
  return readValue(text, 0, 0);
}

/** An object from its members' compact values. */
function compactObject(members: ReadonlyMap<string, string>): string {
  const sorted = [...members].sort(([left], [right]) => compareCodePoints(left, right));
  return `{${sorted.map(([key, json]) => `${JSON.stringify(key)}:${json}`).join(',')}}`;
}

function readValue(text: string, start: number, depth: number): CompactValue | null {
  if (depth > MAX_DEPTH) return null;
  if (text[start] === '{') return readObject(text, start, depth);
  if (text[start] === '[') return readArray(text, start, depth);
  if (text[start] !== '"') return readScalar(text, start);
  const string = readString(text, start);
  return string && { json: JSON.stringify(string.value), end: string.end };
}

function readObject(text: string, start: number, depth: number): CompactValue | null {
  const members = new Map<string, string>();
  const end = readItems(text, start, '}', (from) => {
    const key = text[from] === '"' ? readString(text, from) : null;
    if (!key) return null;
    const colon = skipSpace(text, key.end);
    const value = text[colon] === ':' ? readValue(text, skipSpace(text, colon + 1), depth + 1) : null;
    if (value) members.set(key.value, value.json);
    return value?.end ?? null;
  });
  return end === null ? null : { json: compactObject(members), end };
}

function readArray(text: string, start: number, depth: number): CompactValue | null {
  const items: string[] = [];
  const end = readItems(text, start, ']', (from) => {
    const value = readValue(text, from, depth + 1);
    if (value) items.push(value.json);
    return value?.end ?? null;
  });
  return end === null ? null : { json: `[${items.join(',')}]`, end };
}

/** Walks from an opening bracket over items that commas separate, to just past the closing one. */
function readItems(
  text: string,
  start: number,
  closing: string,
  readItem: (from: number) => number | null,
): number | null {
  let position = skipSpace(text, start + 1);
  if (text[position] === closing) return position + 1;
  for (;;) {
    const end = readItem(position);
    if (end === null) return null;
    position = skipSpace(text, end);
    if (text[position] === closing) return position + 1;
    if (text[position] !== ',') return null;
    position = skipSpace(text, position + 1);
  }
}

function readString(text: string, start: number): { value: string; end: number } | null {
  let last = start + 1;
  while (last < text.length && text[last] !== '"') last += text[last] === '\\' ? 2 : 1;
  try {
    return { value: JSON.parse(text.slice(start, last + 1)) as string, end: last + 1 };
  } catch {
    return null;
  }
}

function readScalar(text: string, start: number): CompactValue | null {
  const scalar = /null|true|false|NaN|-?Infinity|-?(?:0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?/y;
  scalar.lastIndex = start;
  const match = scalar.exec(text);
  if (!match) return null;
  const [written, fraction, exponent] = match;
  if (fraction ?? exponent) return { json: pythonFloat(Number(written)), end: scalar.lastIndex };
  return { json: written === '-0' ? '0' : written, end: scalar.lastIndex };
}

/** Python's `repr`: the same shortest digits as JavaScript's, in another layout. */
function pythonFloat(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (Object.is(value, -0)) return '-0.0';
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e16))
    return value.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

function skipSpace(text: string, from: number): number {
  let position = from;
  while (position < text.length && ' \t\n\r'.includes(text.charAt(position))) position++;
  return position;
}

/** JavaScript compares UTF-16 units, which puts emoji before U+E000 to U+FFFF. */
function compareCodePoints(left: string, right: string): number {
  let index = 0;
  while (index < left.length && left[index] === right[index]) index++;
  return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}
