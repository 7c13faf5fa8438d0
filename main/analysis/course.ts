import type { Entry } from '../base/chain.ts';
import type { Digest } from '../base/hash.ts';
import type { Conditions } from '../base/machine.ts';
import type { Records } from '../base/store.ts';

/** One start or resume. */
export interface Segment {
  startedAt: string;
  /** Of its last entry. */
  endedAt: string;
  rigbook: string;
  conditions: Conditions | null;
  attempts: number;
  /** Null when the process was killed, or is still measuring. */
  outcome: 'complete' | 'incomplete' | 'interrupted' | null;
}

export interface FaultCount {
  subject: string;
  code: string;
  message: string;
  /** Failed attempts, those that a retry mended included. */
  attempts: number;
}

/** How a run went, apart from its results. */
export interface Course {
  segments: Segment[];
  faults: FaultCount[];
  voided: { at: string; cells: number; reason: string }[];
}

export function courseOf(records: Records, run: Digest): Course {
  const tracker = trackCourse();
  for (const { body } of records.entries(run)) tracker.add(JSON.parse(body) as Entry);
  return tracker.course();
}

/** For a reader that goes through the chain anyway. */
export function trackCourse(): { add(entry: Entry): void; course(): Course } {
  const segments: Segment[] = [];
  const faults = new Map<string, FaultCount>();
  const voided: Course['voided'] = [];
  function add(entry: Entry): void {
    if (entry.type === 'segment') {
      const { at, rigbook, conditions } = entry;
      segments.push({ startedAt: at, endedAt: at, rigbook, conditions, attempts: 0, outcome: null });
    }
    const segment = segments.at(-1);
    if (!segment) return;
    segment.endedAt = entry.at;
    if (entry.type === 'seal') segment.outcome = entry.outcome;
    if (entry.type === 'void') voided.push({ at: entry.at, cells: entry.cells.length, reason: entry.reason });
    if (entry.type !== 'attempt') return;
    segment.attempts++;
    if (!entry.fault) return;
    const { code, message } = entry.fault;
    const key = JSON.stringify([entry.subject, code]);
    faults.set(key, {
      subject: entry.subject,
      code,
      message,
      attempts: (faults.get(key)?.attempts ?? 0) + 1,
    });
  }
  return { add, course: () => ({ segments, faults: [...faults.values()], voided }) };
}
