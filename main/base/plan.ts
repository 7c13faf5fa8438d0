import type { PlannedCell } from './cells.ts';
import { sum } from './lists.ts';
import type { Subject } from './rig.ts';

/** A cell apart from its subject. `baseline` counts from the subject's first cell. */
export type Slot = Omit<PlannedCell, 'subject' | 'index'>;

/** One subject's cells in the order of measuring. Each is worked out when asked for, so a plan takes no memory. */
export interface Slots {
  length: number;
  at(offset: number): Slot;
}

interface Part {
  subject: string;
  /** The index of its first cell. */
  first: number;
  slots: Slots;
}

/** The cells of a run, subject by subject. */
export class Plan implements Iterable<PlannedCell> {
  readonly length: number;
  readonly #parts: readonly Part[];

  private constructor(parts: readonly Part[]) {
    this.#parts = parts;
    this.length = sum(parts.map(({ slots }) => slots.length));
  }

  static over(subjects: readonly Subject[], slotsOf: (subject: Subject) => Slots): Plan {
    let first = 0;
    return new Plan(
      subjects.map((subject) => {
        const part = { subject: subject.name, first, slots: slotsOf(subject) };
        first += part.slots.length;
        return part;
      }),
    );
  }

  at(index: number): PlannedCell {
    const part = this.#parts.find(({ first, slots }) => index >= first && index < first + slots.length);
    if (!part) throw new RangeError(`The plan has no cell ${index}`);
    const { position, baseline, source, item, variant, pass } = part.slots.at(index - part.first);
    const { subject, first } = part;
    return {
      index,
      position,
      baseline: baseline === null ? null : first + baseline,
      subject,
      source,
      item,
      variant,
      pass,
    };
  }

  /** One subject's cells, which keep their indices. */
  of(subject: string): Plan {
    return new Plan(this.#parts.filter((part) => part.subject === subject));
  }

  *values(): Generator<PlannedCell, undefined> {
    for (const { first, slots } of this.#parts)
      for (let offset = 0; offset < slots.length; offset++) yield this.at(first + offset);
  }

  [Symbol.iterator](): Iterator<PlannedCell> {
    return this.values();
  }
}
