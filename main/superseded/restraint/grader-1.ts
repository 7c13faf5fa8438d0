/** Grader 1 doubted no reply that it could read, and found a keyword anywhere. */
import { sum } from '../../base/lists.ts';
import type { Materials } from '../../base/rig.ts';
import { keywordText, mentionsAny } from '../../protocols/chat/keywords.ts';
import { hasReasoning, readReply } from '../../protocols/chat/tools/parse-reply.ts';
import type { Grader } from '../../protocols/protocol.ts';
import { runChecks } from '../../protocols/restraint/grading/checks.ts';
import { findInvention } from '../../protocols/restraint/grading/invention.ts';
import {
  type Expectation,
  expectationOf,
  type RestraintRig,
  type RestraintShapes,
} from '../../protocols/restraint/shapes.ts';
import type { Rules } from '../../subjects/rules.ts';

export function grader(rig: RestraintRig, _materials: Materials, rules: Rules): Grader<RestraintShapes> {
  return ({ item }, reply) => {
    const expectation = expectationOf(rig, item);
    const parsed = readReply(reply, rig.analysis.reply, rig.stimulus.interface, rules);
    const checks = runChecks(expectation, parsed, hasRightWords(expectation, parsed.answer ?? ''));
    return {
      points: sum(checks.map(({ met, worth }) => (met ? worth : 0))),
      maxPoints: sum(checks.map(({ worth }) => worth)),
      passed: checks.every(({ met }) => met),
      expected: expectation.kind,
      checks,
      ...parsed,
      reasoned: hasReasoning(reply, parsed, rules),
      ...findInvention(expectation, parsed.call ? [parsed.call] : reply.toolCalls),
    };
  };
}

function hasRightWords(expectation: Expectation, answer: string): boolean {
  if (expectation.kind === 'answer') return mentionsAny(answer, expectation.contains.map(keywordText));
  return expectation.kind !== 'ask' || mentionsAny(answer, expectation.mentions);
}
