import type { Helper } from '../base/dialogue.ts';
import { laterRelease } from '../base/errors.ts';
import { Plan } from '../base/plan.ts';
import type { Rig, Subject } from '../base/rig.ts';
import { classifier } from './classifier/index.ts';
import { determinism } from './determinism/index.ts';
import { external } from './external/index.ts';
import type { Protocol, RowSource } from './protocol.ts';
import { questions } from './questions/index.ts';
import { restraint } from './restraint/index.ts';
import { agent } from './agent/index.ts';
import { training } from './training/index.ts';

/** The kinds of study that a rig file can name. */
export const PROTOCOLS: readonly Protocol[] = [
  restraint,
  classifier,
  determinism,
  questions,
  agent,
  training,
];

export function protocolOf(kind: string): Protocol {
  const protocol = [...PROTOCOLS, external].find((candidate) => candidate.kind === kind);
  if (protocol) return protocol;
  throw laterRelease(`studies of the kind "${kind}"`);
}

export function planOf(rig: Rig, subjects: readonly Subject[] = rig.roster): Plan {
  return Plan.over(subjects, protocolOf(rig.kind).plan(rig));
}

export function helpersOf(rig: Rig): Helper[] {
  return protocolOf(rig.kind).extras.dialogue?.helpers(rig) ?? [];
}

/** Whom an attempt was with. */
export function partiesOf(rig: Rig): (attempt: { subject: string; helper?: string }) => Subject | undefined {
  const [subjects, helpers] = [rig.roster, helpersOf(rig)].map(
    (all) => new Map(all.map((one) => [one.name, one])),
  );
  return ({ subject, helper }) => (helper === undefined ? subjects?.get(subject) : helpers?.get(helper));
}

export function smallestDifferenceOf(rig: Rig): number | null {
  return protocolOf(rig.kind).extras.smallestDifference?.(rig) ?? null;
}

export function sealedIn(rig: Rig): RowSource[] {
  return (protocolOf(rig.kind).extras.rowSources?.(rig) ?? []).filter(({ sealed }) => sealed);
}
