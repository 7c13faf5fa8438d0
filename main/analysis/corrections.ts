import type { MeasuredCell } from '../base/cells.ts';
import { digestOfJson } from '../base/hash.ts';
import { count } from '../base/lists.ts';
import type { RecordOf, RigRef } from '../base/records.ts';
import type { Rig } from '../base/rig.ts';
import type { Records } from '../base/store.ts';
import { NEWEST, versionsOf } from '../base/versions.ts';
import type { Misbuilt } from '../protocols/protocol.ts';
import { protocolOf } from '../protocols/registry.ts';
import { rigHashOf } from '../rig/identify.ts';
import type { GradedCells } from './graded-cells.ts';
import { intactPayload, storedMaterials } from './stored-rig.ts';

export interface NamedRig {
  rig: Rig;
  ref: RigRef;
}

/** The same rig under a later grader, by default the newest; null if it has that already. */
export function underLaterGrader({ rig, ref }: NamedRig, grader = NEWEST.grader): NamedRig | null {
  const { corrections } = protocolOf(rig.kind).extras;
  if (!corrections || versionsOf(rig).grader >= grader) return null;
  const analysis = corrections.analysis(rig);
  const parts = { ...ref, analysis: digestOfJson(analysis) };
  return { rig: { ...rig, analysis }, ref: { ...parts, hash: rigHashOf(parts) } };
}

/** The cells whose status or score differs between two gradings of one run. */
export function countChanged(rig: Rig, before: GradedCells, after: GradedCells): number {
  const protocol = protocolOf(rig.kind);
  const verdictOf = (cell: MeasuredCell): unknown =>
    cell.grade ? protocol.cell.comparable(cell.output, cell.grade).score : cell.status;
  return count(after.values(), (cell) => verdictOf(cell) !== verdictOf(before.at(cell.index)));
}

/** Why a run should be measured again; empty if its inputs were built rightly, as far as the record shows. */
export function misbuiltInputs(
  records: Records,
  run: RecordOf<'run'>,
  rig: Rig,
  smoke: RecordOf<'smoke'> | null,
): Misbuilt[] {
  if (versionsOf(rig).builder === NEWEST.builder) return [];
  const requestOf = (subject: string): Uint8Array | null => {
    const attempt = smoke?.attempts.find((one) => one.subject === subject && one.status === 'done');
    return attempt ? intactPayload(records, run.study, attempt.request) : null;
  };
  const evidence = {
    materials: storedMaterials(records, run.study),
    findings: smoke?.findings ?? [],
    requestOf,
  };
  return (protocolOf(rig.kind).extras.corrections?.misbuilt?.(rig, evidence) ?? [])
    .map((found) => ({ ...found, subjects: found.subjects.filter((name) => run.subjects.includes(name)) }))
    .filter(({ subjects }) => subjects.length > 0);
}
