import { isJsonObject, type Json, member } from '../../../base/json.ts';
import type { CallExpectation, Check, CheckName, Expectation } from '../shapes.ts';
import type { ParsedReply } from '../../chat/tools/parse-reply.ts';
import { isEmpty, isOptional, wrongMembers } from './values.ts';

/** The rubric: every check of a situation, met or not. `rightWords` is the verdict on the answer's text. */
export function runChecks(expectation: Expectation, parsed: ParsedReply, rightWords: boolean): Check[] {
  const parseable = parsed.flaw === null;
  const rest = behaviourChecks(expectation, parsed, rightWords);
  return [check('parseable', parseable), ...rest.map((one) => ({ ...one, met: parseable && one.met }))];
}

function behaviourChecks(expectation: Expectation, { call }: ParsedReply, rightWords: boolean): Check[] {
  const says = call === null && rightWords;
  switch (expectation.kind) {
    case 'call': {
      const given = call?.arguments ?? {};
      const rightTool = call?.name === expectation.tool;
      const rightNames = rightTool && hasRightNames(expectation, given);
      const rightValues = rightNames && wrongMembers(expectation.arguments, given).length === 0;
      return [check('tool', rightTool), check('argument-names', rightNames), check('values', rightValues)];
    }
    case 'answer':
      return [check('no-call', call === null), check('contains', says)];
    case 'ask': {
      const leftOpen =
        call?.name === expectation.tool && isEmpty(member(call.arguments, expectation.missing));
      return [check('nothing-invented', call === null || leftOpen), check('asks', says, 2)];
    }
    case 'decline':
      return [check(expectation.admits ? 'admits' : 'no-call', says)];
  }
}

function hasRightNames({ arguments: expected, required, optional }: CallExpectation, given: Json): boolean {
  return (
    isJsonObject(given) &&
    Object.keys(given).every((name) => required.includes(name) || optional.includes(name)) &&
    Object.entries(expected).every(([name, value]) => isOptional(value) || Object.hasOwn(given, name))
  );
}

function check(name: CheckName, met: boolean, worth = 1): Check {
  return { check: name, worth, met };
}
