import { scopeOf } from '../../main/estimates/estimate.ts';

/** A subject's rows: 1 and 0 for passed and failed, 'cut' for a miss that was cut off, 'error' for a fault. */
export function seriesOf(subject, rows, variant = 'original') {
  const counts = rows.map((row) => ({
    k: Number(row === 1),
    n: Number(row !== 'error'),
    open: Number(typeof row === 'string'),
    planned: 1,
  }));
  return { subject, variant, counts: () => (item) => counts[item] };
}

export function scopeOfRows(length, taskOf = (row) => row, source = 'rig') {
  return scopeOf({ source }, [...Array(length).keys()], taskOf);
}

/** `times(2, 1, 3, 0)` is 1, 1, 0, 0, 0. */
export function times(...pairs) {
  return pairs.flatMap((count, index) => (index % 2 === 0 ? Array(count).fill(pairs[index + 1]) : []));
}
