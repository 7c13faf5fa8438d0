import type { CellKey } from '../../base/cells.ts';
import type { Digest } from '../../base/hash.ts';

/** What the other tool sent. It is a material, so a bundle can withhold it. */
export interface RecordedInput {
  prompt: string;
  /** The target or the assertions, as text. */
  expected: string[];
}

export type Metrics = [name: string, value: number][];

export interface RecordedGrade {
  score: number;
  /** Null where the tool gives numbers only. */
  passed: boolean | null;
  metrics: Metrics;
}

/** What the other tool wrote down of a reply, and how it graded it. */
export interface RecordedOutput extends RecordedGrade {
  content: string;
  /** What the tool read from the content. */
  parsed: string;
  truncated: boolean;
  /** A bundle left the reply out. */
  withheld?: true;
}

export interface RecordedTotals extends Pick<CellKey, 'subject' | 'source' | 'variant'> {
  /** Done cells. */
  n: number;
  truncated: number;
  errors: number;
  /** Samples that the tool counts and its log lacks; absent if there are none. */
  missing?: number;
  /** Null where the tool gives no verdicts. */
  passed: number | null;
  means: { metric: string; n: number; mean: number }[];
}

export interface ExternalShapes {
  stimulus: { cells: (CellKey & { position: number; input: Digest })[] };
  /** The metrics whose mean is a figure. Others, such as perplexity, are put together in another way. */
  analysis: { tool: string; averaged: string[] };
  /** `outputs` is a digest of all replies, by which a second import of a file is recognised. */
  aside: { version: string | null; outputs: Digest };
  disclosures: null;
  input: RecordedInput;
  output: RecordedOutput;
  grade: RecordedGrade;
  summary: { recordedBy: string; totals: RecordedTotals[]; notAveraged: string[] };
}
