import { RigbookError } from '../base/errors.ts';
import { digestOf, type Digest } from '../base/hash.ts';
import { parseJsonBytes } from '../base/json.ts';
import type { RecordOf, RigRef } from '../base/records.ts';
import { Withheld, type Materials, type Prose, type Rig, type Subject } from '../base/rig.ts';
import { shortId } from '../base/short-id.ts';
import type { Records } from '../base/store.ts';

/** The notebook or bundle contradicts itself. */
export function inconsistent(message: string): RigbookError {
  return new RigbookError('unverified', {
    message,
    remedy: 'Run `rigbook verify`, and restore a backup or import the run again.',
  });
}

/** A payload that is never withheld. */
export function storedBytes(records: Records, study: string, digest: Digest): Uint8Array {
  const bytes = records.payload(study, digest);
  if (bytes === null)
    throw inconsistent(`The payload ${shortId(digest)} of the study "${study}" is missing.`);
  return intact(bytes, study, digest);
}

/** SQLite does not notice a flipped bit, which would else become a wrong figure or a wrong input. */
function intact(bytes: Uint8Array, study: string, digest: Digest): Uint8Array {
  if (digestOf(bytes) === digest) return bytes;
  throw inconsistent(`The payload ${shortId(digest)} of the study "${study}" is damaged or was edited.`);
}

export function storedJson<T>(records: Records, study: string, digest: Digest): T {
  return parseJsonBytes<T>(storedBytes(records, study, digest));
}

export function storedRig(records: Records, study: string, ref: RigRef): Rig {
  return {
    kind: ref.kind,
    study,
    stimulus: storedJson(records, study, ref.stimulus),
    analysis: storedJson(records, study, ref.analysis),
    roster: storedJson(records, study, ref.roster),
    aside: storedJson(records, study, ref.aside),
  };
}

export function storedMaterials(records: Records, study: string): Materials {
  return {
    get(digest) {
      const bytes = records.payload(study, digest);
      if (bytes === null) throw new Withheld(digest);
      return intact(bytes, study, digest);
    },
  };
}

export function storedProse(records: Records, study: string): Prose {
  const newest = records.list('description', study).at(-1);
  if (!newest)
    return { title: study, question: null, authors: [], prose: null, limitations: [], disclosures: null };
  const { title, question, authors, prose, limitations, disclosures } = newest;
  return { title, question, authors, prose, limitations, disclosures };
}

/** The measured part of the roster, in the roster's order. */
export function subjectsOf(rig: Rig, run: Pick<RecordOf<'run'>, 'subjects'>): Subject[] {
  return rig.roster.filter((subject) => run.subjects.includes(subject.name));
}
