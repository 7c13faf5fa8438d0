import type { Digest } from './hash.ts';
import type { JsonObject } from './json.ts';
import type { Shapes } from './rig.ts';

export const ORIGINAL = 'original';

/** Of a rig. A run's cells are analysed in memory, and this many take several gigabytes. */
export const MOST_CELLS = 5_000_000;

export interface CellKey {
  subject: string;
  /** The data set or suite that the item comes from. */
  source: string;
  item: string;
  /** `ORIGINAL` where a study has no variants. */
  variant: string;
  /** Counts from 1. */
  pass: number;
}

export interface PlannedCell extends CellKey {
  /** The position in the run's plan. */
  index: number;
  /** The position of the row, situation or group in the stimulus. */
  position: number;
  /** The index of an earlier cell that this one is graded against, such as the row's original. */
  baseline: number | null;
}

/** `truncated`: the model did not end by itself. `error`: the rig or the server failed. */
export type AttemptStatus = 'done' | 'truncated' | 'error';
export type CellStatus = AttemptStatus | 'missing';

/** A planned cell with what its last attempt gave. Only a done cell has a grade. */
export interface MeasuredCell<T extends Shapes = Shapes> extends PlannedCell {
  status: CellStatus;
  /** The digest of exactly what the subject read. It survives when the content is withheld. */
  request: Digest | null;
  /** What the driver observed beside the response. */
  facts: JsonObject;
  output: T['output'] | null;
  grade: T['grade'] | null;
  /** The grader's own verdict, where the author overruled it. */
  overruled?: { grade: T['grade']; reason: string };
}

export interface CellCounts {
  planned: number;
  done: number;
  truncated: number;
  errors: number;
}

/** Selects the cells behind a figure. Every given condition must hold. */
export interface CellQuery {
  runs: string[];
  subjects?: string[];
  sources?: string[];
  items?: string[];
  variants?: string[];
  passes?: number[];
  statuses?: CellStatus[];
  /** Top-level fields of the grade, each with its accepted values. */
  grade?: Record<string, (string | number | boolean | null)[]>;
}

/** Selects one cell. */
export function queryOfCell(run: string, { subject, source, item, variant, pass }: CellKey): CellQuery {
  return {
    runs: [run],
    subjects: [subject],
    sources: [source],
    items: [item],
    variants: [variant],
    passes: [pass],
  };
}

export function matchesQuery(cell: MeasuredCell, query: Omit<CellQuery, 'runs'>): boolean {
  const allows = <V>(values: V[] | undefined, value: V): boolean => !values || values.includes(value);
  const grade = cell.grade as JsonObject | null;
  return (
    allows(query.subjects, cell.subject) &&
    allows(query.sources, cell.source) &&
    allows(query.items, cell.item) &&
    allows(query.variants, cell.variant) &&
    allows(query.passes, cell.pass) &&
    allows(query.statuses, cell.status) &&
    (!query.grade ||
      Object.entries(query.grade).every(([field, values]) =>
        values.some((value) => value === grade?.[field]),
      ))
  );
}
