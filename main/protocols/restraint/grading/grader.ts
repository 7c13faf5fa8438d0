import { badInput, laterRelease } from '../../../base/errors.ts';
import { canonicalJson } from '../../../base/json.ts';
import { sum } from '../../../base/lists.ts';
import type { Comparable } from '../../protocol.ts';
import { expectationOf, type Grade, type Reply, type RestraintRig } from '../shapes.ts';
import { runChecks } from './checks.ts';
import { findInvention } from './invention.ts';
import { hasReasoning, readReply } from './reading.ts';

/** Any change in this folder that can change a grade needs a new version, and the old one stays. */
export const GRADER_VERSION = 1;

export type Grader = (situation: string, reply: Reply) => Grade;

export function graderOf(rig: RestraintRig): Grader {
  const { grader } = rig.analysis;
  if (grader === 1) return (situation, reply) => gradeVersion1(rig, situation, reply);
  throw laterRelease(`version ${grader} of the restraint grader`);
}

function gradeVersion1(rig: RestraintRig, situation: string, reply: Reply): Grade {
  const expectation = expectationOf(rig, situation);
  const reading = readReply(reply, rig.analysis.reply, rig.stimulus.interface);
  const checks = runChecks(expectation, reading);
  return {
    points: sum(checks.map(({ met, worth }) => (met ? worth : 0))),
    maxPoints: sum(checks.map(({ worth }) => worth)),
    passed: checks.every(({ met }) => met),
    expected: expectation.kind,
    checks,
    ...reading,
    reasoned: hasReasoning(reply, reading),
    // An agent would carry out the calls that the server delivers, even from an unparseable reply.
    ...findInvention(expectation, reading.call ? [reading.call] : reply.toolCalls),
  };
}

/** The checks, the format and an invented value are observations, and stay as they are. */
export function overrule(grade: Grade, points: number): Grade {
  if (!Number.isInteger(points) || points < 0 || points > grade.maxPoints) {
    throw badInput(
      `This cell cannot have ${points} points.`,
      `Give a whole number from 0 to ${grade.maxPoints}.`,
    );
  }
  return { ...grade, points, passed: points === grade.maxPoints };
}

export function replyBytes({ content, thinking, toolCalls }: Reply): string {
  return canonicalJson([content, thinking, toolCalls]);
}

export function comparable(reply: Reply, { call, answer, flaw, points }: Grade): Comparable {
  return { bytes: replyBytes(reply), parsed: canonicalJson(flaw ? null : { call, answer }), score: points };
}
