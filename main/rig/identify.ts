import { digestOf, digestOfJson, type Digest } from '../base/hash.ts';
import { jsonBytes } from '../base/json.ts';
import type { RigRef } from '../base/records.ts';
import type { Rig } from '../base/rig.ts';

type Parts = Pick<RigRef, 'kind' | 'hashVersion' | 'stimulus' | 'analysis' | 'roster'>;

export function rigHashOf({ kind, hashVersion, stimulus, analysis, roster }: Parts): Digest {
  return digestOfJson({ kind, hashVersion, stimulus, analysis, roster });
}

/** A rig's hashes, and the payloads that they name. */
export function identifyRig(rig: Rig, materials: Iterable<Digest>): { ref: RigRef; payloads: Uint8Array[] } {
  const payloads: Uint8Array[] = [];
  const keep = (value: unknown): Digest => {
    const bytes = jsonBytes(value);
    payloads.push(bytes);
    return digestOf(bytes);
  };
  const parts: Parts = {
    kind: rig.kind,
    hashVersion: 1,
    stimulus: keep(rig.stimulus),
    analysis: keep(rig.analysis),
    roster: keep(rig.roster),
  };
  const ref = {
    hash: rigHashOf(parts),
    ...parts,
    aside: keep(rig.metadata),
    materials: keep([...materials].sort()),
  };
  return { ref, payloads };
}
