import { isJsonObject } from '../../base/json.ts';

/** The fields that say what an entry of a list is about. */
const NAMING =
  /^(subject|name|model|arm|group|variant|source|against|factor|level|id|task|column|value|expected|metric)$/;
const NO_COUNT_OR_RATE = /interval|examples$|^(low|high)$/i;
const TOLERANCE = 1e-9;

/** Whether a count or a rate that both summaries have differs. Intervals, and what only one has, do not count. */
export function haveOtherFigures(stored: unknown, today: unknown): boolean {
  if (Array.isArray(stored) && Array.isArray(today)) {
    const names = namingFields(stored[0], today[0]);
    const nameOf = (entry: unknown): string =>
      JSON.stringify(isJsonObject(entry) ? names.map((name) => entry[name]) : []);
    const others = Map.groupBy(today as unknown[], nameOf);
    return [...Map.groupBy(stored as unknown[], nameOf)].some(([name, entries]) =>
      entries.some((entry, index) => haveOtherFigures(entry, others.get(name)?.[index])),
    );
  }
  if (isJsonObject(stored) && isJsonObject(today))
    return Object.keys(stored).some(
      (key) => !NO_COUNT_OR_RATE.test(key) && haveOtherFigures(stored[key], today[key]),
    );
  if (typeof stored === 'number' && typeof today === 'number') return Math.abs(stored - today) > TOLERANCE;
  return (stored === null && typeof today === 'number') || (today === null && typeof stored === 'number');
}

function namingFields(one: unknown, other: unknown): string[] {
  if (!isJsonObject(one) || !isJsonObject(other)) return [];
  return Object.keys(one).filter((key) => NAMING.test(key) && typeof one[key] === 'string' && key in other);
}
