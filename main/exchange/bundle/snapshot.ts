import type { ChainedEntry } from '../../base/chain.ts';
import type { Digest } from '../../base/hash.ts';
import type { RecordOf, RecordType } from '../../base/records.ts';
import type { Records } from '../../base/store.ts';

/**
 * Studies as they stand now, with only the payloads that `travels` lets through. Every file of a bundle is
 * written from this, so none can show what is withheld, or what another process adds meanwhile.
 */
export function snapshotOf(
  source: Records,
  studies: readonly string[],
  travels: (study: string, digest: Digest) => boolean,
): Records {
  const all = studies.flatMap((study) => source.history(study));
  const byId = new Map(all.map((record) => [record.id, record]));
  const list = <K extends RecordType>(type: K, study?: string): RecordOf<K>[] =>
    all.filter((record) => record.type === type && (study ?? record.study) === record.study) as RecordOf<K>[];
  const ends = new Map(list('run').map(({ id }) => [id, source.lastEntry(id)]));
  return {
    studies: () => [...studies],
    find: <K extends RecordType>(type: K, id: Digest) =>
      byId.get(id)?.type === type ? (byId.get(id) as RecordOf<K>) : null,
    list,
    history: (study) => all.filter((record) => record.study === study),
    payload: (study, digest) => (travels(study, digest) ? source.payload(study, digest) : null),
    *entries(run, afterSeq): Iterable<ChainedEntry> {
      const last = ends.get(run)?.seq ?? 0;
      for (const entry of source.entries(run, afterSeq)) {
        if (entry.seq > last) return;
        yield entry;
      }
    },
    lastEntry: (run) => ends.get(run) ?? null,
    attempts: (run, cell) => source.attempts(run, cell),
    reading: (work) => source.reading(work),
    isLive: () => false,
  };
}
