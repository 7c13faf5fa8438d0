import type { ChainedEntry } from './chain.ts';
import type { Digest } from './hash.ts';
import type { Attempt, RecordOf, RecordType, StudyRecord } from './records.ts';

/** Reading stored studies. The pure layers see a notebook only through this. */
export interface Records {
  /** Their names. */
  studies(): string[];
  /** Null when there is none of that type with this id. */
  find<K extends RecordType>(type: K, id: Digest): RecordOf<K> | null;
  /** Oldest first; of all studies when none is named. */
  list<K extends RecordType>(type: K, study?: string): RecordOf<K>[];
  /** Every record of a study, oldest first. */
  history(study: string): StudyRecord[];
  /** Null when it was withheld. */
  payload(study: string, digest: Digest): Uint8Array | null;
  /** A run's chain in order, from after `afterSeq`. */
  entries(run: Digest, afterSeq?: number): Iterable<ChainedEntry>;
  lastEntry(run: Digest): ChainedEntry | null;
  /** Every attempt at one cell, oldest first. */
  attempts(run: Digest, cell: number): Attempt[];
  /** For `work` that only reads, and reads much: the store is locked once instead of at every question. */
  reading<T>(work: () => T): T;
  /** Whether a process is measuring this run now. */
  isLive(run: Digest): boolean;
}
