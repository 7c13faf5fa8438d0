/** How messages name a place in the record. */
import type { CellKey } from './cells.ts';
import type { StudyRecord } from './records.ts';
import { shortId } from './short-id.ts';

export function recordName({ type, id }: Pick<StudyRecord, 'type' | 'id'>): string {
  return `${type === 'smoke' ? 'smoke test' : type} ${shortId(String(id))}`;
}

export function cellName(index: number, { subject, source, item, variant, pass }: CellKey): string {
  return `cell ${index} (${subject}, ${source}, ${item}, ${variant}, pass ${pass})`;
}
