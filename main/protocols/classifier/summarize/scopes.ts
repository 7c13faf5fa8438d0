import { scopeOf } from '../../../estimates/estimate.ts';
import type { Scope } from '../../../estimates/shapes.ts';
import type { LabelledRow } from '../rows.ts';
import type { Slice } from './summary.ts';

/** A source, a pool or a slice. Its items are the positions of its `rows`. */
export interface RowScope extends Scope {
  rows: LabelledRow[];
}

export function scopeOver(place: Pick<Scope, 'source' | 'slice'>, rows: LabelledRow[]): RowScope {
  const clusters = new Map(rows.map(({ position, cluster }) => [position, cluster]));
  return { ...scopeOf(place, [...clusters.keys()], (position) => clusters.get(position)), rows };
}

export function placeOf({ subject, variant }: Omit<Slice, 'source'>, { source }: Scope): Slice {
  return { subject, variant, source };
}
