/** Assertions keep promptfoo's meaning: its `contains` minds case and matches within words, unlike ours. */
import { readText } from '../../base/cell-values.ts';
import { canonicalJson, isJsonObject, type Json, type JsonObject, reached } from '../../base/json.ts';
import { at, count, distinct } from '../../base/lists.ts';
import { isRe2 } from '../../base/pattern.ts';
import type { Wording } from '../../document/locale.ts';
import { filled } from '../../base/template.ts';
import { type Conversion, HAS_LOGIC, hasLogic, leaveOthers } from './config.ts';
import { modelOf } from './providers.ts';
import type { Case } from './tests.ts';

export const SCRIPT = 'assertions.js';

/** Those that one pattern says. */
const PATTERNS: Readonly<Record<string, (column: string) => string>> = {
  equals: (column) => `^{{${column}}}$`,
  contains: (column) => `(?-i){{${column}}}`,
  icontains: (column) => `(?i){{${column}}}`,
  'starts-with': (column) => `^{{${column}}}`,
  regex: (column) => `{{${column}}}`,
};
const SCRIPTED = /^(not-)?(equals|i?contains(-any|-all)?|starts-with|regex|is-json)$/;

type Carried = Case['assertions'][number] & { value: Json; slot: string };

/** An assertion that all tests have becomes a check. The rest stand in their rows, where one script reads them. */
export function checksOf(
  cases: readonly Case[],
  conversion: Conversion,
): { checks: JsonObject[]; rows: JsonObject[] } {
  const all = cases.map((one) => ({ ...one, carried: slotted(one, conversion) }));
  const checks: JsonObject[] = [];
  const slots = distinct(all.flatMap(({ carried }) => carried.map(({ slot }) => slot)));
  const columns = all.map((): JsonObject => ({}));
  const scripted = all.map((): Json[] => []);
  const checked = new Set<number>();
  for (const slot of slots) {
    const own = all.map(({ carried }) => carried.find((one) => one.slot === slot));
    const having = own.filter((one) => one !== undefined);
    const column = `expected_${slot.replaceAll('-', '_')}`;
    const isInAll =
      having.length === count(all, ({ carried }) => carried.length > 0) &&
      all.every(({ carried, assertions }) => carried.length > 0 || assertions.length > 0);
    const check = isInAll ? sharedCheck(having, column, conversion) : null;
    if (check) checks.push({ name: slot, ...check });
    for (const [index, one] of own.entries()) {
      if (!one) continue;
      const isScripted = SCRIPTED.test(one.type) && !(one.type.endsWith('is-json') && one.value !== null);
      if (check) at(columns, index)[column] = one.value;
      else if (isScripted) at(scripted, index).push({ type: one.type, value: one.value });
      else
        conversion.leave(one.at, [
          `"${one.type}" is carried over only where all tests have it, with one schema or with one local model as its provider.`,
          `„${one.type}“ wird nur übernommen, wenn alle Tests es haben, mit einem Schema oder einem lokalen Modell als provider.`,
        ]);
      if (check || isScripted) checked.add(index);
    }
  }
  const hasScript = scripted.some(({ length }) => length > 0);
  if (hasScript) checks.push({ name: 'assertions', script: SCRIPT });
  const named = JSON.stringify(checks);
  const rows = all.flatMap(({ at: place, vars, assertions }, index) => {
    if (checked.size > 0 && assertions.length > 0 && !checked.has(index)) {
      conversion.leave(place, [
        'None of its assertions is left, so it would always pass.',
        'Keine seiner Prüfungen ist übrig; er würde immer bestehen.',
      ]);
      return [];
    }
    const expected = Object.entries(at(columns, index)).filter(([name]) => named.includes(`{{${name}}}`));
    return { ...vars, ...Object.fromEntries(expected), ...(hasScript && { assert: at(scripted, index) }) };
  });
  return { checks, rows };
}

/** A slot is an assertion's type and how often that came before. */
function slotted({ vars, assertions }: Case, conversion: Conversion): Carried[] {
  const seen = new Map<string, number>();
  return assertions.flatMap((assertion) => {
    const { type, at: place } = assertion;
    const written = (assertion.value ?? null) as Json;
    const texts = [written].flat().filter((one) => typeof one === 'string');
    const why: Wording | null =
      !SCRIPTED.test(type) && !['contains-json', 'llm-rubric'].includes(type)
        ? [`Rigbook has no check like "${type}".`, `Rigbook hat keine Prüfung wie „${type}“.`]
        : 'transform' in assertion
          ? ['Its transform is a program.', 'Sein transform ist ein Programm.']
          : assertion.weight === 0
            ? ['With weight 0 it decides nothing.', 'Mit Gewicht 0 entscheidet sie nichts.']
            : texts.some((text) => text.startsWith('file://'))
              ? ['Its value is in another file.', 'Ihr Wert steht in einer anderen Datei.']
              : texts.some(hasLogic)
                ? HAS_LOGIC
                : null;
    if (why) {
      conversion.leave(place, why);
      return [];
    }
    leaveOthers(assertion, ['type', 'value', 'provider', 'at'], place, conversion);
    const rendered = (one: Json): Json =>
      typeof one === 'string' ? filled(one, (name) => readText(reached(vars, name.split('.')))) : one;
    const number = (seen.get(type) ?? 0) + 1;
    seen.set(type, number);
    return {
      ...assertion,
      value: Array.isArray(written) ? written.map(rendered) : rendered(written),
      slot: number > 1 ? `${type}-${number}` : type,
    };
  });
}

function sharedCheck(all: readonly Carried[], column: string, conversion: Conversion): JsonObject | null {
  const { type, value, provider, at: place } = at(all, 0);
  const isAlike = (key: 'value' | 'provider'): boolean =>
    distinct(all.map((one) => canonicalJson(one[key] ?? null))).length === 1;
  const pattern = PATTERNS[type];
  if (pattern)
    return all.every(
      (one) =>
        typeof one.value !== 'object' && one.value !== '' && (type !== 'regex' || isRe2(String(one.value))),
    )
      ? { pattern: pattern(column) }
      : null;
  if (type === 'contains-json' || (type === 'is-json' && value !== null)) {
    if (!isAlike('value') || (value !== null && !isJsonObject(value))) return null;
    if (type === 'is-json')
      conversion.leave(place, [
        'Text around the JSON no longer fails it.',
        'Text um das JSON herum lässt die Prüfung nicht mehr scheitern.',
      ]);
    return { json: value ? { schema: value } : {} };
  }
  const model =
    type === 'llm-rubric' && provider && isAlike('provider')
      ? modelOf(provider, [...place, 'provider'], conversion)
      : null;
  if (!model) return null;
  conversion.leave(place, [
    'Its judge is asked in other words, for yes or no.',
    'Das Richtermodell wird mit anderen Worten gefragt, nach yes oder no.',
  ]);
  const prompt = `Requirement: {{${column}}}\n\nReply: {{reply}}\n\nDoes the reply meet the requirement? Answer yes or no.`;
  return { judge: { model, prompt } };
}
