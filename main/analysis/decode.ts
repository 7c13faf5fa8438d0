import { type MeasuredCell, type PlannedCell, unmeasured } from '../base/cells.ts';
import { lazy } from '../base/lists.ts';
import type { Attempt, RecordOf } from '../base/records.ts';
import type { Rig } from '../base/rig.ts';
import type { Records } from '../base/store.ts';
import { versionsOf } from '../base/versions.ts';
import { driverOf } from '../subjects/registry.ts';
import { intactPayload, storedBytes, storedJson } from './stored-rig.ts';
import { outputsFromGrades } from './withheld-replies.ts';

/** Baselines give the same few responses again and again, so each subject's first ones are kept. */
const REMEMBERED_OUTPUTS = 32;

/** A function that gives a cell what an attempt's raw bytes hold, ungraded. Smoke cells have no `run`. */
export function attemptDecoder(
  records: Records,
  rig: Rig,
  run?: RecordOf<'run'>,
): (planned: PlannedCell, attempt: Attempt) => MeasuredCell {
  const { study } = rig;
  const { grader } = versionsOf(rig);
  // An attempt bears the status that the grader of its day gave.
  const isLaterGrader = run !== undefined && lockedGrader(records, run) !== grader;
  const fromGrade = run && outputsFromGrades(records, run, rig);
  const subjects = new Map(rig.roster.map((subject) => [subject.name, subject]));
  const outputs = new Map(rig.roster.map(({ name }) => [name, new Map<string, unknown>()]));
  return (planned, { status, request, response, facts }) => {
    const cell = Object.assign(unmeasured(planned), { status, request, facts });
    const subject = subjects.get(cell.subject);
    if (response === null || !subject) return cell;
    const driver = driverOf(subject.driver);
    if (driver.mayQuote && fromGrade && records.payloadNumber(study, response) === null) {
      if (status !== 'done') return cell;
      cell.output = fromGrade(cell.index);
      if (cell.output !== null) return cell;
    }
    const bytes = lazy(() => storedBytes(records, study, response));
    if (isLaterGrader)
      cell.status = driver.statusOf(bytes(), subject.settings, grader, () =>
        intactPayload(records, study, request),
      );
    if (cell.status === 'error') return cell;
    const known = outputs.get(subject.name);
    cell.output = known?.get(response) ?? driver.decode(bytes(), subject.settings, grader);
    if (known && known.size < REMEMBERED_OUTPUTS) known.set(response, cell.output);
    return cell;
  };
}

function lockedGrader(records: Records, { study, rig }: RecordOf<'run'>): number {
  return versionsOf({ stimulus: {}, analysis: storedJson(records, study, rig.analysis) }).grader;
}
