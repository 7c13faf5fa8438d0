/**
 * JSON as Python's `json` reads it and writes it compactly: sorted keys, no spaces, non-ASCII kept.
 * `JSON.parse` cannot do this: it turns 10.0 into 10 and rounds long integers, which changes tokens.
 */
import { type JsonVisitor, walkJson } from './json-walk.ts';
import { at } from './lists.ts';

export interface CompactValue {
  json: string;
  /** Where the value ends in the text. */
  end: number;
}

/** Python gives up at about this depth too. */
const MAX_DEPTH = 900;

/** The JSON value with which the text begins, or null if it begins with none. */
export function leadingJson(text: string): CompactValue | null {
  // Python reads a bare literal as far as it goes, whatever follows.
  const bare = /^(?:null|true|false|NaN|-?Infinity|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?)/.exec(
    text,
  )?.[0];
  if (bare !== undefined) return { json: compactLiteral(bare), end: bare.length };
  if (!/^["[{]/.test(text)) return null;
  const open: { keys: string[] | null; values: string[] }[] = [{ keys: null, values: [] }];
  const add = (json: string): void => void open.at(-1)?.values.push(json);
  const visitor: JsonVisitor = {
    open: (bracket) => open.push({ keys: bracket === '{' ? [] : null, values: [] }),
    key: (key) => open.at(-1)?.keys?.push(key),
    text: (value) => add(JSON.stringify(value)),
    literal: (written) => add(compactLiteral(written)),
    close() {
      const { keys, values = [] } = open.pop() ?? {};
      add(
        keys
          ? compactObject(new Map(keys.map((key, index) => [key, at(values, index)])))
          : `[${values.join(',')}]`,
      );
    },
  };
  const { offset, fault } = walkJson(text, 0, visitor, { python: true, deepest: MAX_DEPTH });
  return fault ? null : { json: at(at(open, 0).values, 0), end: offset };
}

/** An object from its members' compact values. */
function compactObject(members: ReadonlyMap<string, string>): string {
  const sorted = [...members].sort(([left], [right]) => compareCodePoints(left, right));
  return `{${sorted.map(([key, json]) => `${JSON.stringify(key)}:${json}`).join(',')}}`;
}

function compactLiteral(written: string): string {
  if (/\d[.eE]/.test(written)) return pythonFloat(Number(written));
  return written === '-0' ? '0' : written;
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

/** JavaScript compares UTF-16 units, which puts emoji before U+E000 to U+FFFF. */
function compareCodePoints(left: string, right: string): number {
  let index = 0;
  while (index < left.length && left[index] === right[index]) index++;
  return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}
