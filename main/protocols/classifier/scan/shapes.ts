import type { TextField } from '../../../base/rows.ts';
import type { LabelClass } from '../shapes.ts';
import type { NameStyle } from '../variants/styles.ts';

/** Something that holds for a field of a row, or does not. */
export type Feature =
  | { kind: 'phrase'; words: string[] }
  | { kind: 'mark'; mark: string; where: 'anywhere' | 'start' | 'end' }
  | { kind: 'empty' }
  | { kind: 'length'; above: number }
  | { kind: 'style'; style: NameStyle | 'other' }
  | { kind: 'place'; place: 'first' | 'last' }
  | { kind: 'named'; in: TextField }
  | { kind: 'overlap'; with: TextField; above: number };

export interface Candidate {
  feature: Feature;
  holds(this: void, row: number): boolean;
}

/** For each row +1 / positives or −1 / negatives if it may be chosen on, else 0. Over the rows where a feature holds, they add up to its Youden's J. */
export type Weights = Float64Array;

/** Features of one sort, of which one is chosen. */
export interface Family {
  field: TextField;
  best(weights: Weights): Candidate | null;
}

export interface Shortcut {
  source: string;
  field: TextField;
  feature: Feature;
  /** The label of the rows for which it holds. */
  marks: LabelClass;
  /** On the tasks that it was not chosen on. */
  balancedAccuracy: number;
  /** Over all rows: in how many of each label it holds. */
  unsafe: [holds: number, of: number];
  benign: [holds: number, of: number];
  /** Positions of rows for which it holds. */
  examples: number[];
}
