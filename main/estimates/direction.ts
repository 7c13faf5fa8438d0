import type { Measure } from './shapes.ts';

export function isLowBetter({ claims }: Measure): boolean {
  return claims?.better === 'low';
}

/** A difference on this measure, turned so that more is better. */
export function gainOf(measure: Measure, difference: number | null): number {
  return (difference ?? 0) * (isLowBetter(measure) ? -1 : 1);
}
