import { type MeasuredCell, type PlannedCell, unmeasured } from '../base/cells.ts';
import { badInput } from '../base/errors.ts';
import { Plan } from '../base/plan.ts';
import type { Overrule, RecordOf } from '../base/records.ts';
import type { Rig } from '../base/rig.ts';
import { type Records, reporting } from '../base/store.ts';
import { protocolOf } from '../protocols/registry.ts';
import { attemptDecoder } from './decode.ts';
import { Replay } from './replay.ts';

/** A run's cells under one grading. Each is made from its raw bytes when it is asked for, and none is kept. */
export interface GradedCells {
  plan: Plan;
  at(index: number): MeasuredCell;
  /** All of them in order, missing ones too, or those of one subject. */
  values(subject?: string): IteratorObject<MeasuredCell, undefined>;
}

/** From raw bytes to grades. Runs, reports, the app and `verify` all come through here. */
export function gradedCells(
  records: Records,
  run: RecordOf<'run'>,
  rig: Rig,
  replay: Replay,
  overrules: readonly Overrule[],
): GradedCells {
  const { plan } = replay;
  const protocol = protocolOf(rig.kind);
  const { extras } = protocol;
  if (overrules.length > 0 && !extras.overrule)
    throw badInput(
      `Grades of a ${rig.kind} study cannot be overruled.`,
      'Mend the rig and regrade, or add a note.',
    );
  const overruled = new Map(overrules.map((one) => [one.cell, one]));
  const [decode, grade] = [attemptDecoder(records, rig, run), protocol.grader(rig)];

  function decoded(planned: PlannedCell): MeasuredCell {
    const attempt = replay.lastAttempt(planned.index);
    if (!attempt) return unmeasured(planned);
    // A voided attempt has a response, which does not count.
    return decode(
      planned,
      replay.isAnswered(planned.index) ? attempt : { ...attempt, status: 'error', response: null },
    );
  }

  let last: { revision: number; cell: MeasuredCell } | undefined;
  function baselineAt(index: number): MeasuredCell {
    const revision = replay.revision(index);
    if (last?.cell.index !== index || last.revision !== revision)
      last = { revision, cell: decoded(plan.at(index)) };
    return last.cell;
  }

  function graded(planned: PlannedCell): MeasuredCell {
    const cell = decoded(planned);
    if (cell.status !== 'done') return cell;
    cell.grade = grade(cell, cell.output, cell.baseline === null ? null : baselineAt(cell.baseline));
    const byAuthor = overruled.get(cell.index);
    if (byAuthor && extras.overrule) {
      cell.overruled = { grade: cell.grade, reason: byAuthor.reason };
      cell.grade = extras.overrule(cell.grade, byAuthor.points);
    }
    return cell;
  }

  return {
    plan,
    at: (index) => graded(plan.at(index)),
    values(subject) {
      const part = subject === undefined ? plan : plan.of(subject);
      return reporting(records, 'grading', part.length, part).map(graded);
    },
  };
}
