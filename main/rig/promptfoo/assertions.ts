/** Assertions keep promptfoo's meaning: its `contains` minds case and matches within words, unlike ours. */
import { canonicalJson, type Json, type JsonObject } from '../../base/json.ts';
import { at, count, keptIn } from '../../base/lists.ts';
import type { Columns } from './columns.ts';
import { type Assertion, CannotCarry, carried, type Case, type Conversion } from './config.ts';
import { FIRST, isJudged, type Judged, judgedOf, QUESTION, SECOND } from './judges.ts';
import type { Script } from './script.ts';

/** A test, with those of its assertions that are carried over. */
export interface Graded {
  test: Case;
  scripted: JsonObject[];
  judged: Judged[];
  /** Its transform and its threshold. */
  overall: JsonObject;
}

/** Those that one pattern says exactly. RE2 differs from JavaScript in classes, and in the case of other alphabets. */
const PATTERNS: Readonly<Record<string, [pattern: string, fits: RegExp]>> = {
  equals: ['^@$', /\S/],
  contains: ['(?-i)@', /\S/],
  icontains: ['(?i)@', /^[!-~][ -~]*$/],
  'starts-with': ['^@', /\S/],
};

export function gradedOf(
  cases: readonly Case[],
  script: Script,
  judge: string | undefined,
  conversion: Conversion,
): Graded[] {
  const all = cases.flatMap((test) =>
    carried(test.at, 'test', conversion, () => [gradedTest(test, script, judge, conversion)]),
  );
  const isChecked = ({ scripted, judged }: Graded): boolean => scripted.length + judged.length > 0;
  if (!all.some(isChecked)) return all;
  conversion.leave(['tests'], 'changed', [
    'Checks see an answer without its reasoning, and without space at its ends.',
    'Prüfungen sehen eine Antwort ohne Denktext und ohne Leerraum an ihren Enden.',
  ]);
  return all.filter((one) => {
    if (isChecked(one) || one.test.assertions.length === 0) return true;
    conversion.leave(one.test.at, 'test', [
      'None of its assertions is left, so it would always pass.',
      'Keine seiner Prüfungen ist übrig; er würde immer bestehen.',
    ]);
    return false;
  });
}

function gradedTest(test: Case, script: Script, judge: string | undefined, conversion: Conversion): Graded {
  const { threshold, options } = test;
  // Without a threshold, a set asks no more than that each of its assertions holds.
  const assertions = test.assertions.flatMap((one) =>
    one.type === 'assert-set' && !one.threshold && !threshold ? one.members : one,
  );
  const each = <T>(judges: boolean, make: (assertion: Assertion) => T): T[] =>
    assertions
      .filter((one) => isJudged(one) === judges)
      .flatMap((one) => carried(one.at, 'assertion', conversion, () => [make(one)]));
  const scripted = each(false, (one) => {
    if (one.members.some(isJudged)) throw unweighable();
    return script.entryOf(one, test);
  });
  if (threshold && scripted.length < assertions.length) throw unweighable();
  const transform = options.transform ?? options.postprocess;
  return {
    test,
    scripted,
    judged: each(true, (one) => judgedOf(one, test, judge, conversion)),
    overall: {
      ...(threshold && { threshold }),
      ...(transform && scripted.length > 0 && { transform: script.transformOf(transform, test.at) }),
    },
  };
}

function unweighable(): CannotCarry {
  return new CannotCarry(
    'Its threshold weighs a judge, or an assertion that is not carried over.',
    'Der threshold gewichtet ein Richtermodell oder eine Prüfung, die nicht übernommen wird.',
  );
}

/** An assertion that all tests have becomes a check of its own, and is taken out of what the script decides. */
export function patternChecks(all: readonly Graded[], columns: Columns): JsonObject[] {
  const checks: JsonObject[] = [];
  if (all.length === 0 || all.some(({ overall }) => Object.keys(overall).length > 0)) return checks;
  for (const [type, [pattern, fits]] of Object.entries(PATTERNS))
    for (let number = 1; ; number++) {
      const places = all.map(({ scripted }) =>
        scripted.findIndex(
          ({ type: own, value, ...others }) =>
            own === type && typeof value === 'string' && fits.test(value) && Object.keys(others).length === 0,
        ),
      );
      if (places.includes(-1)) break;
      const name = numbered(type, number);
      const values = all.map(({ scripted }, index) => scripted.splice(at(places, index), 1)[0]?.value);
      const column = columns.add(`expected_${name}`, values);
      checks.push({ name, pattern: pattern.replace('@', () => `{{${column}}}`) });
    }
  return checks;
}

/** One check for each way to ask a judge, and more where a test asks it several times. `question` is a template. */
export function judgeChecks(all: readonly Graded[], columns: Columns): (question: string) => JsonObject[] {
  const slots = new Map<string, { first: Judged; rows: (Judged | undefined)[] }>();
  for (const [row, { judged }] of all.entries())
    for (const [way, alike] of Map.groupBy(judged, ({ type, judge }) => canonicalJson([type, judge])))
      for (const [index, one] of alike.entries())
        keptIn(slots, `${index} ${way}`, () => ({ first: one, rows: all.map(() => undefined) })).rows[row] =
          one;
  const checks = [...slots.values()].map(({ first: { type, judge, texts }, rows }, index, others) => {
    const name = numbered(type, 1 + count(others.slice(0, index), ({ first }) => first.type === type));
    const [first = '', second] = texts.map((_, part) =>
      columns.add(
        part === 0 ? name : `${name}_end`,
        rows.map((one): Json | undefined => one?.texts[part]),
      ),
    );
    const prompt = judge.prompt.replace(FIRST, `{{${first}}}`).replace(SECOND, `{{${second}}}`);
    return { name, ...(rows.includes(undefined) && { when: first }), judge: { ...judge, prompt } };
  });
  return (question) =>
    checks.map((check) => ({
      ...check,
      judge: { ...check.judge, prompt: check.judge.prompt.replace(QUESTION, () => question) },
    }));
}

function numbered(type: string, number: number): string {
  return number > 1 ? `${type}-${number}` : type;
}
