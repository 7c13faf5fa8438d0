import { RE2JS } from 're2js';
import { Ungradable } from '../../base/cells.ts';
import type { ChatOutput } from '../../base/chat.ts';
import { badInput } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { at, keptIn, lazy } from '../../base/lists.ts';
import { type Materials, Withheld } from '../../base/rig.ts';
import { shorten } from '../../document/plain.ts';
import { validatorOf } from '../../sandbox/json-schema.ts';
import { Sandbox } from '../../sandbox/sandbox.ts';
import { RULES, type Rules } from '../../subjects/rules.ts';
import { passesJudge } from '../chat/judge.ts';
import { containsAny, fold, type Keyword } from '../chat/keywords.ts';
import { appliesAt } from '../chat/shapes.ts';
import type { Grader } from '../protocol.ts';
import { pickedOption } from './reading/choices.ts';
import { isSameJson, soleJson } from './reading/json.ts';
import { isWithin, statedNumber } from './reading/numbers.ts';
import {
  type CheckVerdict,
  type Expected,
  expectedOf,
  type Grade,
  type QuestionCheck,
  type QuestionShapes,
  type QuestionsRig,
} from './shapes.ts';

/** `read` is what was found in the answer, for the reader. */
export interface Checked {
  verdict: CheckVerdict;
  read?: string;
}

export interface Answered {
  answer: string;
  output: Pick<ChatOutput, 'judged'>;
  position: number;
}

export type Checker = (answered: Answered, expected: Expected[keyof Expected]) => Checked;

export function answerOf({ content }: Pick<ChatOutput, 'content'>, rules: Rules = RULES): string {
  return rules.partReasoning(content).said.trim();
}

export function grader(rig: QuestionsRig, materials: Materials, rules: Rules): Grader<QuestionShapes> {
  const { checks } = rig.analysis;
  const sandbox = new Sandbox();
  const checkers = checks.map((check) => checkerOf(check, sandbox, rules));
  const expectedAt = expectedOf(rig, materials);
  return ({ position }, output) => {
    if (output.withheld) throw new Withheld('of a reply');
    if (checks.length === 0) return { passed: null, outcome: null, checks: {} };
    const [answered, expected] = [
      { answer: answerOf(output, rules), output, position },
      expectedAt(position),
    ];
    const verdicts = checkers.map((checker, index) =>
      appliesAt(at(checks, index), position) ? checker(answered, expected[index] ?? null).verdict : null,
    );
    const outcome = verdicts.includes('fail')
      ? 'wrong'
      : verdicts.includes('unreadable')
        ? 'unreadable'
        : 'right';
    return {
      passed: outcome === 'right',
      outcome,
      checks: Object.fromEntries(
        verdicts.flatMap((verdict, index) => (verdict ? [[at(checks, index).name, verdict]] : [])),
      ),
    };
  };
}

const passIf = (holds: boolean, read?: string): Checked => ({ verdict: holds ? 'pass' : 'fail', read });
const UNREADABLE: Checked = { verdict: 'unreadable' };

/** It throws `Ungradable` where the rig cannot say what is right. */
export function checkerOf(check: QuestionCheck, sandbox: Sandbox, rules: Rules = RULES): Checker {
  const unusable = (): never => {
    throw new Ungradable(
      'expected-fails-check',
      `The check "${check.name}" has no usable expected value for this row.`,
    );
  };
  switch (check.kind) {
    case 'equals':
      return ({ answer }, expected) => passIf(fold(answer) === (fold(expected as string) || unusable()));
    case 'contains':
      return ({ answer }, expected) =>
        (expected as Keyword[]).length > 0 ? passIf(containsAny(answer, expected as Keyword[])) : unusable();
    case 'pattern': {
      const compiled = new Map<string, RE2JS | null>();
      return ({ answer }, expected) =>
        passIf(
          (keptIn(compiled, expected as string, () => patternOf(expected as string)) ?? unusable())
            .matcher(answer)
            .find(),
        );
    }
    case 'number':
      return ({ answer }, expected) => {
        const [right, read] = [
          (expected as Expected['number']).value ?? unusable(),
          statedNumber(answer, check.notation, check.after),
        ];
        return read === null ? UNREADABLE : passIf(isWithin(read, right, check.within), String(read));
      };
    case 'choice':
      return ({ answer }, expected) => {
        const { of, equals } = expected as Expected['choice'];
        const right = (of.length > 1 ? pickedOption(equals, of) : null) ?? unusable();
        const read = pickedOption(answer, of);
        return read === null ? UNREADABLE : passIf(read === right, read);
      };
    case 'json': {
      const validate = lazy(() => check.schema && validatorOf(check.schema));
      return ({ answer }, expected) => {
        const { equals } = expected as Expected['json'];
        if (equals !== undefined && (typeof equals !== 'object' || equals === null)) unusable();
        const value = soleJson(answer);
        if (value === null) return UNREADABLE;
        const misfit = validate()?.(value);
        return misfit
          ? passIf(false, misfit)
          : passIf(equals === undefined || isSameJson(equals, value, check.isLoose), JSON.stringify(value));
      };
    }
    case 'script':
      return ({ answer, position }, row) => {
        const result = sandbox.call(check.source, 'default', [{ answer, row: row as JsonObject }], position);
        if ('returned' in result && typeof result.returned === 'boolean') return passIf(result.returned);
        const why =
          'fault' in result
            ? result.fault
            : 'threw' in result
              ? `It threw: ${shorten(result.threw, 200)}`
              : 'It returned neither true nor false.';
        throw new Ungradable('script-failed', `The script of the check "${check.name}" failed. ${why}`);
      };
    case 'judge':
      return ({ output }) => passIf(passesJudge(output, check.judge, check.verdicts, rules));
  }
}

function patternOf(pattern: string): RE2JS | null {
  try {
    return pattern === '' ? null : RE2JS.compile(pattern);
  } catch {
    return null;
  }
}

/** The checks are observations, and stay as they are. */
export function overrule(grade: Grade, points: number): Grade {
  if (points !== 0 && points !== 1)
    throw badInput(`This cell cannot have ${points} points.`, 'Give 1 for right or 0 for wrong.');
  if (grade.passed === null)
    throw badInput('A rig without checks has no grades to overrule.', 'Add a check and regrade.');
  return { ...grade, passed: points === 1, outcome: points === 1 ? 'right' : 'wrong' };
}
