import { inconsistent } from '../../analysis/stored-rig.ts';
import { refused } from '../../base/errors.ts';
import { digestOf, type Digest } from '../../base/hash.ts';
import { jsonBytes } from '../../base/json.ts';
import type { Records } from '../../base/store.ts';
import { recordName, referencesOf } from '../payloads.ts';
import type { LeakFinder } from './leaks.ts';

/** The payloads of a study that go into a bundle. */
export interface Cargo {
  digests: Set<Digest>;
  /** By the author's wish, or because the study was imported without them. */
  rowsWithheld: boolean;
  /** Replies that could quote one. */
  repliesWithheld: Set<Digest>;
}

export function chooseCargo(
  records: Records,
  study: string,
  withholdRows: boolean,
  leakIn: LeakFinder,
): Cargo {
  const requireClean = (bytes: Uint8Array, place: () => string, isRow = false): void => {
    const leak = leakIn(bytes, isRow);
    if (leak === null) return;
    throw refused(
      `The bundle would reveal ${leak}: it stands in ${place()}. Hashed bytes cannot be scrubbed.`,
      'Add --allow-private if the readers may see it. If it is in a data row, add --withhold-rows.',
    );
  };
  for (const record of records.history(study)) requireClean(jsonBytes(record), () => recordName(record));
  // An imported rig could list one of these as a row, to have the next export carry it out.
  const secrets = new Set(records.history(study).flatMap((one) => ('private' in one ? one.private : [])));
  const cargo: Cargo = { digests: new Set(), rowsWithheld: false, repliesWithheld: new Set() };
  for (const { digest, class: kind, place, mayQuote } of referencesOf(records, study)) {
    if (kind === 'private' || cargo.digests.has(digest)) continue;
    const bytes =
      kind === 'rows' && (withholdRows || secrets.has(digest)) ? null : records.payload(study, digest);
    if (bytes === null && kind === 'rows') {
      cargo.rowsWithheld = true;
      continue;
    }
    // A notebook lacks a reply only if it lacks the rows too.
    if (kind === 'reply' && (bytes === null ? cargo.rowsWithheld : withholdRows && mayQuote?.(bytes))) {
      cargo.repliesWithheld.add(digest);
      continue;
    }
    if (bytes === null || digestOf(bytes) !== digest)
      throw inconsistent(`The notebook is damaged at ${place()}.`);
    requireClean(bytes, place, kind === 'rows');
    cargo.digests.add(digest);
  }
  return cargo;
}
