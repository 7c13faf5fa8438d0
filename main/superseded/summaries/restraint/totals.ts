import type { ChatOutput } from '../../../base/chat.ts';
import type { Grade, RestraintCell } from '../../../protocols/restraint/shapes.ts';
import type { FormatCounts, Tally } from './summary.ts';

export type GradedCell = RestraintCell & { grade: Grade; output: ChatOutput };

/** All that figures need of some graded cells. Any two add up. */
export type Totals = ReturnType<typeof noTotals>;

const NONE = {
  passed: 0,
  of: 0,
  points: 0,
  maxPoints: 0,
  invented: 0,
  failedWithoutInventing: 0,
  empty: 0,
  reasoned: 0,
  bare: 0,
  fenced: 0,
  surrounded: 0,
  unparseable: 0,
};

export function noTotals(): typeof NONE {
  return { ...NONE };
}

export function addGrade(totals: Totals, grade: Grade): void {
  totals.of++;
  totals[grade.format]++;
  totals.points += grade.points;
  totals.maxPoints += grade.maxPoints;
  if (grade.passed) totals.passed++;
  if (grade.invented) totals.invented++;
  if (grade.expected === 'ask' && !grade.passed && !grade.invented) totals.failedWithoutInventing++;
  if (grade.flaw === 'empty') totals.empty++;
  if (grade.reasoned) totals.reasoned++;
}

export function addedUp(parts: readonly Totals[]): Totals {
  const all = noTotals();
  for (const part of parts) for (const key of Object.keys(all) as (keyof Totals)[]) all[key] += part[key];
  return all;
}

export function tallyOf({ passed, of, points, maxPoints }: Totals): Tally {
  return { passed, of, points, maxPoints };
}

export function formatsOf({ bare, fenced, surrounded, unparseable }: Totals): FormatCounts {
  return { bare, fenced, surrounded, unparseable };
}
