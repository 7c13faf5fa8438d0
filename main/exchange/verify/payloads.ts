import { digestOf, type Digest } from '../../base/hash.ts';
import { shortId } from '../../base/short-id.ts';
import type { Records } from '../../base/store.ts';
import { referencesOf } from '../payloads.ts';
import type { Findings } from './findings.ts';

export interface PayloadRules {
  /** Whether data rows and requests may be absent. */
  mayWithhold: boolean;
  /** A bundle must not bring paths or hosts. */
  forbidsPrivate: boolean;
}

/** That every payload is there and has its digest. Returns how many distinct ones it found, and lacked. */
export function checkPayloads(
  records: Records,
  study: string,
  rules: PayloadRules,
  findings: Findings,
): { present: number; withheld: number; replies: number } {
  const present = new Set<Digest>();
  const withheld = new Set<Digest>();
  const replies = new Set<Digest>();
  const reported = new Set<Digest>();
  for (const reference of referencesOf(records, study)) {
    const { digest } = reference;
    const fail = (message: string): void => {
      if (!reported.has(digest)) findings.fail(reference.place(), message);
      reported.add(digest);
    };
    if (reference.class === 'private' && rules.forbidsPrivate) continue;
    if (present.has(digest)) continue;
    const bytes = records.payload(study, digest);
    if (bytes === null) {
      if (reference.class === 'rows' && rules.mayWithhold) withheld.add(digest);
      else if (reference.class === 'reply' && rules.mayWithhold) replies.add(digest);
      else if (reference.class !== 'private')
        fail(`The content with digest ${shortId(digest)} was edited or removed.`);
    } else if (digestOf(bytes) === digest) present.add(digest);
    else fail(`It was edited: its bytes do not give the digest ${shortId(digest)}.`);
  }
  if (rules.forbidsPrivate) {
    for (const record of records.history(study)) {
      if ('private' in record && records.payload(study, record.private) !== null)
        findings.fail(
          `${record.type} ${shortId(record.id)}`,
          'It brings its private paths and hosts, as no bundle may.',
        );
    }
  }
  return { present: present.size, withheld: withheld.size, replies: replies.size };
}
