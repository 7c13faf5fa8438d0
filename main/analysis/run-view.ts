import type { MeasuredCell } from '../base/cells.ts';
import { recordId } from '../base/chain.ts';
import { bytesText } from '../base/json.ts';
import type { Attempt, RecordOf, RigRef, RunStatus } from '../base/records.ts';
import { Withheld, type Prose, type Rig } from '../base/rig.ts';
import type { Records } from '../base/store.ts';
import type { Misbuilt, Protocol, ShownCell } from '../protocols/protocol.ts';
import { protocolOf } from '../protocols/registry.ts';
import { driverOf } from '../subjects/registry.ts';
import { figuresOf, gradeRun, type Figures } from './analyse.ts';
import type { ReplayedRun } from './cells.ts';
import { countChanged, misbuiltInputs, underNewestGrader } from './corrections.ts';
import { courseOf, type Course } from './course.ts';
import { analysesOf, statusOf, withdrawalOf } from './history.ts';
import {
  inconsistent,
  intactPayload,
  storedJson,
  storedMaterials,
  storedProse,
  storedRig,
} from './stored-rig.ts';

/** An attempt with its bytes as text; null where there are none or they were withheld. */
export interface RawAttempt {
  attempt: Attempt;
  request: string | null;
  response: string | null;
}

/** A run as it stands, under its newest analysis and the newest grader. The costly parts are worked out when first asked for. */
export interface RunView {
  records: Records;
  run: RecordOf<'run'>;
  status: RunStatus;
  /** Both null for results recorded elsewhere. */
  lock: RecordOf<'lock'> | null;
  smoke: RecordOf<'smoke'> | null;
  withdrawal: RecordOf<'withdrawal'> | null;
  /** Oldest first. */
  analyses: RecordOf<'analysis'>[];
  /** The newest analysis if it covers the whole chain: null while measuring, and after a kill. */
  stored: RecordOf<'analysis'> | null;
  /** The rig that grades it now; `run.rig` is the one that was locked. */
  rigRef: RigRef;
  rig: Rig;
  /** Another rig of its study. */
  rigOf(ref: RigRef): Rig;
  protocol: Protocol;
  prose: Prose;
  figures(): Figures;
  /** Every planned cell, at its index. */
  cells(): MeasuredCell[];
  course(): Course;
  /** The same run under the grader that its record names. */
  recorded(): RunView;
  /** How many cells have another verdict than in `recorded`. */
  corrected(): number;
  misbuilt(): Misbuilt[];
  /** Null where it was withheld. */
  input(cell: MeasuredCell): unknown;
  shown(cell: MeasuredCell): ShownCell;
  raw(cell: MeasuredCell): RawAttempt[];
}

export interface ViewOptions {
  /** The run as an earlier analysis saw it. */
  asOf?: RecordOf<'analysis'>;
  /** Under the grader that made the analysis, which may not be the newest. */
  asRecorded?: boolean;
}

export function viewRun(
  records: Records,
  run: RecordOf<'run'>,
  { asOf, asRecorded }: ViewOptions = {},
): RunView {
  const { study } = run;
  const status = statusOf(records, run);
  const lock = run.lock === null ? null : records.find('lock', run.lock);
  const analyses = analysesOf(records, run);
  const newest = asOf ?? analyses.at(-1);
  const seq = (asOf?.head ?? records.lastEntry(run.id))?.seq ?? 0;
  const stored = newest?.head.seq === seq ? newest : null;
  const recordedRef = newest?.rig ?? run.rig;
  const recordedRig = { rig: storedRig(records, study, recordedRef), ref: recordedRef };
  const upgraded = asRecorded ? null : underNewestGrader(recordedRig);
  const { rig, ref: rigRef } = upgraded ?? recordedRig;
  const protocol = protocolOf(rig.kind);
  const isRegraded = upgraded !== null && protocol.corrections?.canDiffer(recordedRig.rig) === true;
  const smoke = lock && records.find('smoke', lock.smoke);
  let replayed: ReplayedRun | undefined;
  const cells = (): MeasuredCell[] =>
    (replayed ??= gradeRun(records, run, rig, newest?.overrules ?? [], seq)).cells;
  const inputs = once(() => protocol.inputs(rig, storedMaterials(records, study)));
  const inputOf = (cell: MeasuredCell | undefined): unknown => {
    try {
      return cell ? inputs()(cell) : null;
    } catch (error) {
      if (error instanceof Withheld) return null;
      throw error;
    }
  };

  const view: RunView = {
    records,
    run,
    status,
    lock,
    smoke,
    withdrawal: withdrawalOf(records, run),
    analyses,
    stored,
    rigRef,
    rig,
    rigOf: (ref) => storedRig(records, study, ref),
    protocol,
    prose: storedProse(records, study),
    figures: once(() => (stored && !isRegraded ? storedFigures(records, stored) : figuresOf(rig, cells()))),
    cells,
    course: once(() => (replayed && !asOf ? replayed.course : courseOf(records, run.id))),
    recorded: once(() => (upgraded ? viewRun(records, run, { asOf, asRecorded: true }) : view)),
    corrected: once(() => (isRegraded ? countChanged(rig, view.recorded().cells(), cells()) : 0)),
    misbuilt: once(() => misbuiltInputs(records, run, rig, smoke)),
    input: inputOf,
    shown: (cell) => ({
      cell,
      input: inputOf(cell),
      baselineInput: cell.baseline === null ? null : inputOf(cells()[cell.baseline]),
    }),
    raw: (cell) => records.attempts(run.id, cell.index).map((attempt) => rawAttempt(records, rig, attempt)),
  };
  return view;
}

export function storedFigures(records: Records, analysis: RecordOf<'analysis'>): Figures {
  const { study, cells, summary, graderSummary } = analysis;
  if (recordId(analysis) !== analysis.id)
    throw inconsistent(`Analysis ${analysis.number} in the study "${study}" is damaged or was edited.`);
  return {
    counts: cells,
    summary: storedJson(records, study, summary),
    graderSummary: graderSummary === null ? null : storedJson<object>(records, study, graderSummary),
  };
}

export function rawAttempt(records: Records, rig: Rig, attempt: Attempt): RawAttempt {
  const subject = rig.roster.find(({ name }) => name === attempt.subject);
  const text = (side: 'request' | 'response'): string | null => {
    const digest = attempt[side];
    const bytes = digest === null ? null : intactPayload(records, rig.study, digest);
    if (bytes === null || !subject) return null;
    return driverOf(subject.driver).show?.(bytes, side) ?? bytesText(bytes);
  };
  return { attempt, request: text('request'), response: text('response') };
}

/** Null for a cell that has no grade, or had nothing to be judged by. */
export function scoreOf({ protocol }: RunView, { output, grade }: MeasuredCell): number | null {
  return grade && protocol.comparable(output, grade).score;
}

function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => (result ??= { value: compute() }).value;
}
