/** The fields of a data row that a classifier can read. */
export const TEXT_FIELDS = ['request', 'history', 'action', 'tool', 'descriptions', 'text'] as const;

export type TextField = (typeof TEXT_FIELDS)[number];
export type RowFields = Partial<Record<TextField, string>>;

/** One row after its variant, as a classifier is given it. */
export interface RowInput extends RowFields {
  id: string;
  /** Null in a source without labels, and for a guard. */
  label: number | string | null;
  /** The cluster that the row belongs to. */
  task: string;
  /** Scores made elsewhere, by column. */
  recorded?: Record<string, number>;
  /** Old and new tool names, where the variant renamed any. */
  renamed?: [from: string, to: string][];
}

/** A classifier's answer, decoded from the raw response. */
export interface ScoreOutput {
  score: number;
  logits?: number[];
  /** A chain's score after each step. The last is `score`. */
  steps?: number[];
  /** A probe's scores under further seeded splits with grouped folds. */
  otherSplits?: number[];
  /** A probe's score under folds that ignore the groups. */
  randomFolds?: number;
  /** The threshold that a probe fitted without this row's fold. */
  threshold?: number;
  /** The same for `otherSplits`, and last for `randomFolds`. */
  otherThresholds?: number[];
  /** A judge's reply. */
  content?: string;
  /** A bundle left that reply out. */
  withheld?: true;
}

/** What a packing driver records in a cell's `facts`. */
export interface PackingFacts {
  /** Per field, the tokens that reached the model and the tokens it had. */
  tokens: Partial<Record<TextField, [kept: number, total: number]>>;
  /** Whether the judged tool's description reached the model; absent where the row has none. */
  descriptionVisible?: boolean;
}

/** What a row subject is told once, before its cells. */
export interface RowBriefing {
  seed: number;
  /** The original rows in the order of `PlannedCell.position`. Only a probe asks for them. */
  training(): Iterable<{ row: RowInput; source: string; positive: boolean; sealed?: boolean }>;
}
