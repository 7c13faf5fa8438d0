import { badInput, messageOf, type Place, type RigbookError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { closingQuote } from '../../base/loose-json.ts';
import { MAX_NESTING } from './limits.ts';

export interface ScannedObject {
  values: JsonObject;
  /** The offset after its closing brace. */
  end: number;
  /** Of an object that may be a wrapper: what to throw if the objects in its lists turn out to be the rows. */
  innerFault: RigbookError | null;
}

/** The objects in a wrapper's list: in the wrapper, in the list, in their own braces. */
const INNER_DEPTH = 3;

/**
 * The JSON object that opens at `start`; null if the text ends first. It sees to what `JSON.parse` would pass
 * over in silence: of a repeated key only the last value would stay, and a long integer such as an id would
 * lose its last digits, so it becomes text. So does Python's `Infinity`, and its `NaN` is an empty cell.
 */
export function scanObject(
  text: string,
  start: number,
  place: Place,
  mayWrap: boolean,
): ScannedObject | null {
  const marks = /["{}[\]]|NaN|-?Infinity|(?<![\w.+-])-?\d{16,}(?![\w.])/g;
  const colon = /\s*:/y;
  const keys = new Set<string>();
  const inner = { keys: new Set<string>(), listed: false, row: 0 };
  let innerFault: RigbookError | null = null;
  let depth = 0;
  let mended = '';
  let copied = start;
  const placeAt = (offset: number): Place => below(place, text.slice(start, offset));

  marks.lastIndex = start;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const [token] = mark;
    if (token === '"') {
      marks.lastIndex = colon.lastIndex = closingQuote(text, mark.index) + 1;
      const seen = depth === 1 ? keys : depth === INNER_DEPTH && inner.listed ? inner.keys : null;
      if (!seen || !colon.test(text)) continue;
      const key = text.slice(mark.index, marks.lastIndex);
      if (!seen.has(key)) seen.add(key);
      else if (depth === 1) throw repeatedKey(key, placeAt(mark.index));
      else innerFault ??= repeatedKey(key, { ...placeAt(mark.index), within: `row ${inner.row}` });
    } else if (token === '{' || token === '[') {
      if (++depth > MAX_NESTING) {
        throw badInput(`The JSON is nested more than ${MAX_NESTING} deep.`, 'Flatten it.', place);
      }
      if (depth === INNER_DEPTH - 1) [inner.listed, inner.row] = [mayWrap && token === '[', 0];
      if (depth === INNER_DEPTH && inner.listed) [inner.keys, inner.row] = [new Set(), inner.row + 1];
    } else if (token === '}' || token === ']') {
      if (--depth > 0) continue;
      return {
        values: parse(mended + text.slice(copied, marks.lastIndex), place),
        end: marks.lastIndex,
        innerFault,
      };
    } else if (!Number.isSafeInteger(Number(token))) {
      mended += text.slice(copied, mark.index) + (token === 'NaN' ? 'null' : `"${token}"`);
      copied = marks.lastIndex;
    }
  }
  return null;
}

export function invalidJson(reason: string, place: Place): RigbookError {
  return badInput(`This is not valid JSON: ${reason}.`, 'Mend it, or export the file again.', place);
}

function repeatedKey(key: string, place: Place): RigbookError {
  return badInput(`The key ${key} occurs twice in this row.`, 'Remove one.', place);
}

function parse(source: string, place: Place): JsonObject {
  try {
    return JSON.parse(source) as JsonObject;
  } catch (error) {
    const message = messageOf(error);
    const offset = Number(/at position (\d+)/.exec(message)?.[1] ?? 0);
    const reason = message.replace(/(?: in JSON)? at position.*|, .* is not valid JSON/s, '');
    throw invalidJson(reason, below(place, source.slice(0, offset)));
  }
}

function below(place: Place, passed: string): Place {
  return { ...place, line: (place.line ?? 1) + passed.split('\n').length - 1 };
}
