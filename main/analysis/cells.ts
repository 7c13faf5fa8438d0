import type { CellCounts, MeasuredCell, PlannedCell } from '../base/cells.ts';
import { chainStart, nextLink, type ChainHead, type Entry } from '../base/chain.ts';
import type { Digest } from '../base/hash.ts';
import { count } from '../base/lists.ts';
import type { Attempt, RecordOf } from '../base/records.ts';
import type { Rig } from '../base/rig.ts';
import { shortId } from '../base/short-id.ts';
import type { Records } from '../base/store.ts';
import { versionsOf } from '../base/versions.ts';
import { protocolOf } from '../protocols/registry.ts';
import { auditOf } from '../subjects/audit.ts';
import { driverOf } from '../subjects/registry.ts';
import { trackCourse, type Course } from './course.ts';
import { remembering, sharing } from './sharing.ts';
import { inconsistent, intactPayload, storedBytes, storedJson, subjectsOf } from './stored-rig.ts';
import { outputsFromGrades } from './withheld-replies.ts';

const NO_FACTS = Object.freeze({});

export function unmeasured(planned: PlannedCell): MeasuredCell {
  const { index, position, baseline, subject, source, item, variant, pass } = planned;
  // Written out: objects made by spreading take several times the memory, which a million cells feel.
  return {
    index,
    position,
    baseline,
    subject,
    source,
    item,
    variant,
    pass,
    status: 'missing',
    request: null,
    facts: NO_FACTS,
    output: null,
    grade: null,
  };
}

/** A function that lets an attempt decide its cell. Smoke cells have no `run`. */
export function attemptReader(
  records: Records,
  rig: Rig,
  run?: RecordOf<'run'>,
): (cell: MeasuredCell, attempt: Attempt) => void {
  const versions = versionsOf(rig);
  // An attempt bears the status that the grader of its day gave.
  const measuredBy = run ? lockedGrader(records, run) : versions.grader;
  const fromGrade = run && outputsFromGrades(records, run, rig);
  const bytesOf = (digest: Digest): Uint8Array => storedBytes(records, rig.study, digest);
  const readers = new Map(
    rig.roster.map((subject) => {
      const decoded = remembering<Digest, unknown>();
      const decode = (digest: Digest): unknown =>
        decoded(digest, () =>
          driverOf(subject.driver).decode(bytesOf(digest), subject.settings, versions.grader),
        );
      const statusOf = measuredBy === versions.grader ? undefined : auditOf(subject, versions).statusOf;
      return [
        subject.name,
        { decode, statusOf, canBeWithheld: driverOf(subject.driver).mayQuote !== undefined },
      ];
    }),
  );
  const share = sharing();
  const requests = remembering<Digest, Digest>();
  return (cell, { status, request, response, facts }) => {
    const { decode, statusOf, canBeWithheld } = readers.get(cell.subject) ?? {};
    cell.status = status;
    cell.request = requests(request, () => request);
    cell.facts = share(facts);
    cell.output = null;
    if (response === null) return;
    if (canBeWithheld && fromGrade && records.payload(rig.study, response) === null) {
      if (status === 'done') cell.output = fromGrade(cell.index) ?? decode?.(response);
      return;
    }
    if (statusOf) cell.status = statusOf(bytesOf(response), () => intactPayload(records, rig.study, request));
    if (cell.status !== 'error') cell.output = decode?.(response);
  };
}

/** Grades the done cells in place. A baseline comes earlier in the plan, so it is graded first. */
export function gradeCells(
  rig: Rig,
  cells: Iterable<MeasuredCell>,
  cellAt: (index: number) => MeasuredCell | undefined,
): void {
  const grade = protocolOf(rig.kind).grader(rig);
  const share = sharing();
  for (const cell of cells) {
    const baseline = cell.baseline === null ? null : (cellAt(cell.baseline) ?? null);
    cell.grade = cell.status === 'done' ? share(grade(cell, cell.output, baseline)) : null;
  }
}

function lockedGrader(records: Records, { study, rig }: RecordOf<'run'>): number {
  return versionsOf({ stimulus: {}, analysis: storedJson(records, study, rig.analysis) }).grader;
}

export interface ReplayedRun {
  cells: MeasuredCell[];
  head: ChainHead;
  /** Up to `head`. */
  course: Course;
}

/** A run's cells, rebuilt from its chain and raw responses, and graded under `rig`. */
export function replayRun(
  records: Records,
  run: RecordOf<'run'>,
  rig: Rig,
  throughSeq = Infinity,
): ReplayedRun {
  const cells = protocolOf(rig.kind).plan(rig, subjectsOf(rig, run)).map(unmeasured);
  if (cells.length !== run.planned) {
    throw inconsistent(
      `Run ${shortId(run.id)} planned ${run.planned} cells, but its rig gives ${cells.length}.`,
    );
  }
  const read = attemptReader(records, rig, run);
  const tracker = trackCourse();
  let head = chainStart(run.id);
  for (const chained of records.entries(run.id)) {
    if (chained.seq > throughSeq) break;
    // An entry's facts go into figures, and SQLite does not notice a flipped bit.
    if (chained.link !== nextLink(head.link, chained.body))
      throw inconsistent(`Entry ${chained.seq} of run ${shortId(run.id)} is damaged or was edited.`);
    head = chained;
    const entry = JSON.parse(chained.body) as Entry;
    tracker.add(entry);
    if (entry.type === 'attempt') {
      const cell = cells[entry.cell];
      if (!cell || !isAttemptAt(entry, cell)) {
        throw inconsistent(`Entry ${chained.seq} of run ${shortId(run.id)} is not a cell of its plan.`);
      }
      read(cell, entry);
    } else if (entry.type === 'void') {
      for (const index of entry.cells) Object.assign(cells[index] ?? {}, { status: 'error', output: null });
    }
  }
  gradeCells(rig, cells, (index) => cells[index]);
  return { cells, head: { seq: head.seq, link: head.link }, course: tracker.course() };
}

export function countCells(cells: readonly MeasuredCell[]): CellCounts {
  return {
    planned: cells.length,
    done: count(cells, (cell) => cell.status === 'done'),
    truncated: count(cells, (cell) => cell.status === 'truncated'),
    errors: count(cells, (cell) => cell.status === 'error'),
  };
}

function isAttemptAt(attempt: Attempt, cell: PlannedCell): boolean {
  return (
    attempt.subject === cell.subject &&
    attempt.source === cell.source &&
    attempt.item === cell.item &&
    attempt.variant === cell.variant &&
    attempt.pass === cell.pass
  );
}
