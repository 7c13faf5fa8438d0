import { createContext, Script } from 'node:vm';
import { isJsonObject } from '../../base/json.ts';
import { at } from '../../base/lists.ts';

export const MATCH_LIMIT_SECONDS = 2;

/** RE2 and JavaScript differ on `\s`, `.` and case folding, but only outside these characters. */
const READ_ALIKE = /^[\t\n -~]*$/;

type Test = (text: string) => boolean;
export type Matcher = (texts: readonly string[]) => Promise<boolean[]>;

/**
 * Tests texts in order. JavaScript's engine backtracks, so it runs under a time limit; once a pattern has
 * hit the limit, RE2 takes over where it gives the same answer. The answers end before a text that
 * neither could decide, and there are no more after it, or each row could cost the whole limit.
 */
export function createMatcher(pattern: RegExp): Matcher {
  const finishes = createTimeLimit();
  let linear: Test | null = null;
  let stuck = false;
  const test: Test = (text) => (linear && READ_ALIKE.test(text) ? linear(text) : pattern.test(text));

  return async (texts) => {
    const answers: boolean[] = [];
    const goOn = (): void => {
      while (answers.length < texts.length) answers.push(test(at(texts, answers.length)));
    };
    for (let answered = 0; !stuck && !finishes(goOn); answered = answers.length) {
      const wasLinear = linear !== null;
      linear ??= await linearTest(pattern);
      const switched = !wasLinear && linear !== null;
      stuck = answers.length === answered && !switched;
    }
    return answers;
  };
}

/** Only a script's timeout can interrupt a regular expression without a second thread. */
function createTimeLimit(): (work: () => void) => boolean {
  const context = createContext({});
  const script = new Script('work()');
  return (work) => {
    context.work = work;
    try {
      script.runInContext(context, { timeout: MATCH_LIMIT_SECONDS * 1000 });
      return true;
    } catch (error) {
      // The error belongs to the script's own context, so `instanceof` does not know it.
      if (isJsonObject(error) && error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
      // The engine's backtracking stack ran over.
      if (error instanceof RangeError) return false;
      throw error;
    }
  };
}

/** Null for a pattern with look-around or back-references, which RE2 lacks. */
async function linearTest(pattern: RegExp): Promise<Test | null> {
  const { RE2JS } = await import('re2js');
  try {
    const flags = pattern.ignoreCase ? RE2JS.CASE_INSENSITIVE : 0;
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern.source), flags);
    return (text) => compiled.matcher(text).find();
  } catch {
    return null;
  }
}
