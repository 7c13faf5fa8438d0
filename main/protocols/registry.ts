import { laterRelease } from '../base/errors.ts';
import { Plan } from '../base/plan.ts';
import type { Rig, Subject } from '../base/rig.ts';
import { classifier } from './classifier/index.ts';
import { determinism } from './determinism/index.ts';
import { external } from './external/index.ts';
import type { Protocol } from './protocol.ts';
import { restraint } from './restraint/index.ts';

/** The kinds of study that a rig file can name. */
export const PROTOCOLS: readonly Protocol[] = [restraint, classifier, determinism];

export function protocolOf(kind: string): Protocol {
  const protocol = [...PROTOCOLS, external].find((candidate) => candidate.kind === kind);
  if (protocol) return protocol;
  throw laterRelease(`studies of the kind "${kind}"`);
}

export function planOf(rig: Rig, subjects: readonly Subject[] = rig.roster): Plan {
  return Plan.over(subjects, protocolOf(rig.kind).plan(rig));
}
