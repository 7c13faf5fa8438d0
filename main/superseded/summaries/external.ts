import type { CellKey, MeasuredCell } from '../../base/cells.ts';
import { at, count, distinct, sum } from '../../base/lists.ts';
import type { Rig } from '../../base/rig.ts';
import type { ExternalShapes } from '../../protocols/external/shapes.ts';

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

export interface Summary {
  recordedBy: string;
  totals: RecordedTotals[];
  notAveraged: string[];
}

type Graded = Pick<MeasuredCell<ExternalShapes>, 'subject' | 'source' | 'variant' | 'status' | 'grade'>;

export function summarize(
  { analysis }: Rig<ExternalShapes>,
  all: Iterable<MeasuredCell<ExternalShapes>>,
): Summary {
  // Without their replies. The rig of such a run lists every cell anyway.
  const cells = Array.from(all, ({ subject, source, variant, status, grade }) => ({
    subject,
    source,
    variant,
    status,
    grade,
  }));
  const groupOf = ({ subject, source, variant }: Graded): string =>
    JSON.stringify([subject, source, variant]);
  const metrics = distinct(cells.flatMap(({ grade }) => grade?.metrics.map(([name]) => name) ?? []));
  return {
    recordedBy: analysis.tool,
    totals: [...Map.groupBy(cells, groupOf).values()].map((group) => totalsOf(group, analysis.averaged)),
    notAveraged: metrics.filter((name) => !analysis.averaged.includes(name)),
  };
}

function totalsOf(cells: Graded[], averaged: string[]): RecordedTotals {
  const { subject, source, variant } = at(cells, 0);
  const grades = cells.flatMap(({ grade }) => grade ?? []);
  const values = Map.groupBy(
    grades.flatMap(({ metrics }) => metrics),
    ([name]) => name,
  );
  const missing = count(cells, ({ status }) => status === 'missing');
  return {
    subject,
    source,
    variant,
    ...(missing > 0 && { missing }),
    n: grades.length,
    truncated: count(cells, ({ status }) => status === 'truncated'),
    errors: count(cells, ({ status }) => status === 'error'),
    passed: grades.some(({ passed }) => passed !== null)
      ? count(grades, ({ passed }) => passed === true)
      : null,
    means: averaged.flatMap((metric) => {
      const numbers = values.get(metric)?.map(([, value]) => value);
      return numbers ? { metric, n: numbers.length, mean: sum(numbers) / numbers.length } : [];
    }),
  };
}
