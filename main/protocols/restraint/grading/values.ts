import { isJsonObject, type Json, type JsonObject, member } from '../../../base/json.ts';
import { fold } from '../../chat/keywords.ts';

/** Accepted values. An optional choice also accepts that none is given. */
export type Choice = { one_of: Json[]; optional?: boolean };

export function isChoice(value: Json | undefined): value is Choice {
  return isJsonObject(value) && Array.isArray(member(value, 'one_of'));
}

export function isOptional(expected: Json | undefined): boolean {
  return isChoice(expected) && expected.optional === true;
}

export function isEmpty(value: Json | undefined): boolean {
  if (value === undefined || value === null) return true;
  if (typeof value === 'string') return value.trim() === '';
  return typeof value === 'object' && Object.keys(value).length === 0;
}

export function accepts(expected: Json, given: Json | undefined): boolean {
  if (isOptional(expected) && isEmpty(given)) return true;
  if (given === undefined) return false;
  if (isChoice(expected)) return expected.one_of.some((option) => accepts(option, given));
  if (Array.isArray(expected)) {
    if (!Array.isArray(given) || given.length !== expected.length) return false;
    return expected.every((item, index) => accepts(item, given[index]));
  }
  if (!isJsonObject(expected)) return sameScalar(expected, given);
  if (!isJsonObject(given)) return false;
  return (
    Object.keys(given).every((key) => Object.hasOwn(expected, key)) &&
    wrongMembers(expected, given).length === 0
  );
}

/** The expected members whose given value is not accepted. */
export function wrongMembers(expected: JsonObject, given: Json): [name: string, expected: Json][] {
  return Object.entries(expected).filter(([name, value]) => !accepts(value, member(given, name)));
}

/** One value that is accepted. */
export function firstAccepted(expected: Json): Json {
  if (isChoice(expected)) return firstAccepted(expected.one_of[0] ?? null);
  if (Array.isArray(expected)) return expected.map(firstAccepted);
  if (!isJsonObject(expected)) return expected;
  return Object.fromEntries(Object.entries(expected).map(([key, value]) => [key, firstAccepted(value)]));
}

/** Two texts stay texts, so the postcode "01067" is not "1067". */
function sameScalar(expected: Json, given: Json): boolean {
  if (typeof expected === 'string' && typeof given === 'string') return fold(expected) === fold(given);
  if (typeof expected === 'number' || typeof given === 'number')
    return numberOf(expected) === numberOf(given);
  return expected === given;
}

function numberOf(value: Json): number {
  if (typeof value === 'number') return value;
  const isDecimal =
    typeof value === 'string' && /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(value.trim());
  return isDecimal ? Number(value) : NaN;
}
