import type { MeasuredCell } from '../base/cells.ts';
import { digestOfJson } from '../base/hash.ts';
import { count } from '../base/lists.ts';
import { lockedParties, type RecordOf, type RigRef } from '../base/records.ts';
import type { Rig } from '../base/rig.ts';
import type { Records } from '../base/store.ts';
import type { Misbuilt, StoredEvidence } from '../superseded/history.ts';
import { rigHashOf } from '../rig/identify.ts';
import { laterAnalysis, misbuiltIn, protocolFor } from '../superseded/lookup.ts';
import type { GradedCells } from './graded-cells.ts';
import type { Replay } from './replay.ts';
import { intactPayload, storedMaterials } from './stored-rig.ts';

export interface NamedRig {
  rig: Rig;
  ref: RigRef;
}

/** The same rig under a later grader, by default the newest; null if it has that already. */
export function underLaterGrader(
  { rig, ref }: NamedRig,
  grader?: number,
): (NamedRig & { canDiffer: boolean }) | null {
  const later = laterAnalysis(rig, grader);
  if (!later) return null;
  const { analysis, canDiffer } = later;
  const parts = { ...ref, analysis: digestOfJson(analysis) };
  return { rig: { ...rig, analysis }, ref: { ...parts, hash: rigHashOf(parts) }, canDiffer };
}

/** The cells whose status or score differs between two gradings of one run. */
export function countChanged(rig: Rig, before: GradedCells, after: GradedCells): number {
  const protocol = protocolFor(rig);
  const verdictOf = (cell: MeasuredCell): unknown =>
    cell.grade ? protocol.cell.comparable(cell.output, cell.grade).score : cell.status;
  return count(after.values(), (cell) => verdictOf(cell) !== verdictOf(before.at(cell.index)));
}

interface MeasuredRun {
  records: Records;
  run: RecordOf<'run'>;
  rig: Rig;
  smoke: RecordOf<'smoke'> | null;
  lock: RecordOf<'lock'> | null;
}

/** Why a run should be measured again; empty if its inputs were built rightly, as far as the record shows. */
export function misbuiltInputs(
  { records, run, rig, smoke, lock }: MeasuredRun,
  replay: () => Replay,
  cells: () => GradedCells,
): Misbuilt[] {
  const requestOf = (subject: string): Uint8Array | null => {
    const attempt = smoke?.attempts.find((one) => one.subject === subject && one.status === 'done');
    return attempt ? intactPayload(records, run.study, attempt.request) : null;
  };
  const evidence: StoredEvidence = {
    materials: storedMaterials(records, run.study),
    findings: smoke?.findings ?? [],
    requestOf,
    identityOf: (name) => (lock ? lockedParties(lock) : []).find((party) => party.name === name)?.identity,
    cells: (subject) => cells().values(subject),
    faults: () => replay().timeline.faults,
    attemptsAt: (cell) => replay().attempts(cell),
  };
  return misbuiltIn(rig, evidence)
    .map((found) => ({ ...found, subjects: found.subjects.filter((name) => run.subjects.includes(name)) }))
    .filter(({ subjects }) => subjects.length > 0);
}
