import type { Rig } from '../../base/rig.ts';

/** A summary of an older version in the shape that today's `present` reads, with its own figures. */
export function asPresentable(_rig: Rig, summary: object, _version: number): object {
  return summary;
}
