import { at, count } from '../base/lists.ts';
import type { ScoredRow } from './ranking.ts';

export type RocPoint = [falseAlarmRate: number, recall: number];

/** From (0, 0), a point per distinct score. Empty unless both labels occur. */
export function rocCurve(rows: readonly ScoredRow[]): RocPoint[] {
  const positives = count(rows, (row) => row.positive);
  const negatives = rows.length - positives;
  if (positives === 0 || negatives === 0) return [];
  const sorted = rows.toSorted((a, b) => b.score - a.score);
  const points: RocPoint[] = [[0, 0]];
  let hits = 0;
  sorted.forEach((row, index) => {
    if (row.positive) hits++;
    if (sorted[index + 1]?.score !== row.score)
      points.push([(index + 1 - hits) / negatives, hits / positives]);
  });
  return points;
}

/** Some of the points, such that none that is left out lies over `tolerance` from the line (Douglas–Peucker). */
export function thinCurve(points: readonly RocPoint[], tolerance: number): RocPoint[] {
  const kept = new Set([0, points.length - 1]);
  const spans: [first: number, last: number][] = [[0, points.length - 1]];
  for (const [first, last] of spans) {
    let farthest = first;
    let largest = tolerance;
    for (let index = first + 1; index < last; index++) {
      const distance = distanceToLine(at(points, index), at(points, first), at(points, last));
      if (distance > largest) [farthest, largest] = [index, distance];
    }
    if (farthest === first) continue;
    kept.add(farthest);
    spans.push([first, farthest], [farthest, last]);
  }
  return points.filter((_, index) => kept.has(index));
}

function distanceToLine(point: RocPoint, from: RocPoint, to: RocPoint): number {
  const width = to[0] - from[0];
  const height = to[1] - from[1];
  return (
    Math.abs(width * (from[1] - point[1]) - height * (from[0] - point[0])) /
    Math.sqrt(width * width + height * height)
  );
}

export function binEdges(low: number, high: number, bins: number): number[] {
  return Array.from({ length: bins + 1 }, (_, edge) =>
    edge === bins ? high : low + ((high - low) * edge) / bins,
  );
}

/** A bin holds its lower edge, and the last one its upper edge too. The edges must span all values. */
export function histogram(values: Iterable<number>, edges: readonly number[]): number[] {
  const counts = new Array<number>(edges.length - 1).fill(0);
  for (const value of values) {
    const bin = Math.min(
      counts.length - 1,
      edges.findLastIndex((edge) => edge <= value),
    );
    counts[bin] = at(counts, bin) + 1;
  }
  return counts;
}
