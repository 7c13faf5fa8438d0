import { chainStart, entrySchema, nextLink, type ChainedEntry, type Entry } from '../../base/chain.ts';
import { isCanonical } from '../../base/json.ts';
import type { RecordOf } from '../../base/records.ts';
import type { Records } from '../../base/store.ts';
import { cellName, recordName } from '../payloads.ts';
import type { Findings } from './findings.ts';
import { formFault } from './records.ts';

interface Course {
  planned: number;
  /** The done and truncated cells. */
  settled: Set<number>;
  inSegment: boolean;
}

/** The links of a run's chain, and that its entries tell a possible story. It stops at the first fault. */
export function checkChain(records: Records, run: RecordOf<'run'>, findings: Findings): void {
  const course: Course = { planned: run.planned, settled: new Set(), inSegment: false };
  let head = chainStart(run.id);
  for (const chained of records.entries(run.id)) {
    const entry = JSON.parse(chained.body) as Entry;
    const malformed = formFault(entrySchema, entry);
    const fault = malformed ?? linkFault(head, chained, entry) ?? storyFault(course, entry);
    if (fault !== null) {
      const cell = malformed === null && entry.type === 'attempt' ? `, ${cellName(entry.cell, entry)}` : '';
      return findings.fail(`${recordName(run)}, entry ${chained.seq}${cell}`, fault);
    }
    head = chained;
  }
}

function linkFault(
  head: Omit<ChainedEntry, 'body'>,
  { seq, link, body }: ChainedEntry,
  entry: Entry,
): string | null {
  if (seq !== head.seq + 1) return `Entry ${head.seq + 1}, which came before it, is missing.`;
  if (link !== nextLink(head.link, body))
    return 'The hash chain breaks here: this entry was edited, added or moved, or the one before it was removed.';
  // With a repeated key, two JSON readers would see two different entries.
  return isCanonical(body, entry) ? null : 'It is not written as canonical JSON.';
}

function storyFault(course: Course, entry: Entry): string | null {
  const { planned, settled } = course;
  if (entry.type !== 'segment' && !course.inSegment)
    return 'It stands outside any start or resume of the run.';
  course.inSegment = entry.type !== 'seal';
  switch (entry.type) {
    case 'attempt':
      if (entry.cell >= planned) return `The run planned only ${planned} cells.`;
      if (settled.has(entry.cell)) return 'The cell had its answer already, and only errors are asked again.';
      if ((entry.status === 'error') !== (entry.response === null))
        return 'Its status does not fit whether it has a response.';
      if (entry.status !== 'error') settled.add(entry.cell);
      return null;
    case 'void':
      return entry.cells.every((cell) => settled.delete(cell)) ? null : 'It voids a cell that has no answer.';
    case 'seal':
      return (entry.outcome === 'complete') === (settled.size === planned)
        ? null
        : `It seals the run as ${entry.outcome}, but ${settled.size} of ${planned} cells have an answer.`;
    default:
      return null;
  }
}
