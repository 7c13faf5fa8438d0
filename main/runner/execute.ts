import { subjectsOf } from '../analysis/stored-rig.ts';
import type { PlannedCell } from '../base/cells.ts';
import type { Entry } from '../base/chain.ts';
import { refused, RigbookError } from '../base/errors.ts';
import { UnfitSubject } from '../base/findings.ts';
import { count, sum } from '../base/lists.ts';
import { Marks } from '../base/marks.ts';
import { Plan } from '../base/plan.ts';
import type { LockedSubject, RecordOf } from '../base/records.ts';
import type { Subject, SubjectIdentity } from '../base/rig.ts';
import { rigbookVersion } from '../install/layout.ts';
import { keepAwake } from '../machine/awake.ts';
import { takeConditions } from '../machine/conditions.ts';
import { planOf } from '../protocols/registry.ts';
import type { Session } from '../subjects/driver.ts';
import { withSession, type Bench, type Setup } from './bench.ts';
import { describeChange, subjectChanges } from './identity-changes.ts';
import { storeAnalysis, storeMeasurement } from './store.ts';
import type { Pace } from './pace.ts';
import { secondsLeft, type SubjectProgress } from './time-left.ts';

/** How often a run looks for a stop request, and at most how often it asks whether its model was replaced. */
const WATCH_MS = 250;

export interface Work {
  setup: Setup;
  run: RecordOf<'run'>;
  lock: RecordOf<'lock'>;
  /** Indices of the done and truncated cells. They are never asked again. */
  settled: Marks;
  paces: ReadonlyMap<string, Pace>;
}

export interface Ending {
  run: RecordOf<'run'>;
  /** What ended it early, other than a stop. */
  error: RigbookError | null;
}

/** Measures one segment of a run, seals it and stores its analysis. The caller holds the lease. */
export async function execute(outer: Bench, work: Work): Promise<Ending> {
  const { notebook } = outer;
  const { run, settled } = work;
  const stop = new AbortController();
  const bench = { ...outer, signal: AbortSignal.any([outer.signal, stop.signal]) };
  let head = notebook.head(run.id);
  const append = (entries: () => Entry[]): void => {
    notebook.requireInPlace();
    head = notebook.transaction(() => notebook.append(run.id, head, entries()));
  };

  const before = await takeConditions();
  append(() => [{ type: 'segment', at: now(), rigbook: rigbookVersion(), conditions: before }]);
  const { seq } = head;
  const watch = setInterval(() => {
    try {
      notebook.requireInPlace();
      if (notebook.stopRequested(run.id, seq)) stop.abort();
    } catch {
      // Sealing the run meets the same fault, and reports it.
      stop.abort();
    }
  }, WATCH_MS);
  const allowSleep = keepAwake();
  let error: RigbookError | null = null;
  try {
    await measureSubjects(bench, work, append);
  } catch (caught) {
    if (caught instanceof RigbookError) error = caught;
    else if (caught instanceof UnfitSubject) error = unfitAfterLock(caught);
    else if (!bench.signal.aborted) throw caught;
  } finally {
    clearInterval(watch);
    allowSleep();
  }

  const unfinishedAs = bench.signal.aborted ? 'interrupted' : 'incomplete';
  const outcome = settled.size === run.planned ? 'complete' : unfinishedAs;
  const after = await takeConditions();
  append(() => [{ type: 'seal', at: now(), outcome, conditions: after }]);
  bench.onProgress({ phase: 'analyse', run: run.id });
  storeAnalysis(notebook, run);
  return { run, error: bench.signal.aborted ? null : error };
}

export function unfitAfterLock({ finding }: UnfitSubject): RigbookError {
  return new RigbookError(
    'refused',
    { message: finding.message, remedy: finding.remedy },
    { findings: [finding] },
  );
}

/** Refuses a subject that is no longer what was locked. */
export function requireLocked({ name, identity }: LockedSubject, found: SubjectIdentity): void {
  const changes = subjectChanges(name, identity, found);
  if (changes.length === 0) return;
  throw refused(
    `This is not what the run locked. ${changes.map(describeChange).join('; ')}.`,
    'Restore it and resume, or start a new run.',
  );
}

type Append = (entries: () => Entry[]) => void;

async function measureSubjects(bench: Bench, work: Work, append: Append): Promise<void> {
  const { setup, run, lock, settled, paces } = work;
  const subjects = subjectsOf(setup.rig, run);
  const plan = planOf(setup.rig, subjects);
  const turns = subjects.map((subject) => {
    const cells = plan.of(subject.name);
    const wanted = count(cells, (cell) => !settled.has(cell.index));
    return { subject, cells, name: subject.name, wanted, done: 0, seconds: 0 };
  });
  const earlier = settled.size;
  for (const turn of turns.filter(({ wanted }) => wanted > 0)) {
    const locked = lock.subjects.find(({ name }) => name === turn.name);
    if (!locked || bench.signal.aborted) return;
    const report = (): void =>
      bench.onProgress({
        phase: 'measure',
        run: run.id,
        subject: turn.name,
        done: earlier + sum(turns.map(({ done }) => done)),
        total: run.planned,
        secondsLeft: secondsLeft(turns, paces),
      });
    report();
    await withSession(bench, setup, turn.subject, locked.identity, (session) => {
      requireLocked(locked, session.identity);
      return measureSubject(bench, work, { turn, locked, session, append, report });
    });
  }
}

interface Measuring {
  turn: SubjectProgress & { subject: Subject; cells: Plan };
  locked: LockedSubject;
  session: Session;
  append: Append;
  report: () => void;
}

async function measureSubject(
  bench: Bench,
  { setup, run, settled }: Work,
  measuring: Measuring,
): Promise<void> {
  const { turn, locked, session, append, report } = measuring;
  const started = performance.now();
  const workload = {
    cells: turn.cells,
    wanted: (cell: PlannedCell) => !settled.has(cell.index),
    input: setup.input,
    tuning: locked.tuning,
  };
  const attempted = new Marks();
  let unconfirmed: number[] = [];
  let confirmedAt = started;
  // A server answers to a name, whatever weights stand behind it; so answers are trusted up to the last look.
  const confirm = async (): Promise<void> => {
    const cells = unconfirmed;
    unconfirmed = [];
    if (cells.length > 0 && (await session.unchanged?.()) === false) {
      const reason = `${turn.name} was replaced while it was measured.`;
      append(() => [{ type: 'void', at: now(), cells, reason }]);
      for (const index of cells) settled.delete(index);
      throw refused(
        `${reason} Its last ${cells.length} cells count as errors.`,
        'Restore it and resume, or start a new run.',
      );
    }
    confirmedAt = performance.now();
  };

  try {
    for await (const measurements of session.measure(workload)) {
      append(() =>
        measurements.map((one) => ({ type: 'attempt', ...storeMeasurement(bench.notebook, run.study, one) })),
      );
      for (const { cell, status } of measurements) {
        attempted.add(cell.index);
        if (status === 'error') continue;
        settled.add(cell.index);
        unconfirmed.push(cell.index);
      }
      turn.done = attempted.size;
      turn.seconds = (performance.now() - started) / 1000;
      report();
      if (performance.now() - confirmedAt >= WATCH_MS) await confirm();
    }
  } finally {
    await confirm();
  }
}

function now(): string {
  return new Date().toISOString();
}
