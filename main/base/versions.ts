import { laterRelease } from './errors.ts';
import type { Rig } from './rig.ts';

/** Both are part of a rig's hash. A change that can alter what either gives needs a new number. */
export interface Versions {
  /** Selects the path from raw bytes to a status, an output and a grade. */
  grader: number;
  /** Selects the path from a rig file to what a subject is given. */
  builder: number;
}

export const NEWEST: Readonly<Versions> = { grader: 2, builder: 2 };

/** Selects the path from graded cells to figures. An analysis stores it; no rig's hash holds it. */
export const SUMMARY_VERSION = 3;

/** Throws for a version that only a later release has. */
export function versionsOf(rig: Pick<Rig, 'stimulus' | 'analysis'>): Versions {
  const stimulus = rig.stimulus as { builder?: number; renamerVersion?: number };
  const analysis = rig.analysis as { grader?: number; graderVersion?: number };
  const versions = {
    grader: analysis.grader ?? analysis.graderVersion ?? 1,
    builder: stimulus.builder ?? stimulus.renamerVersion ?? 1,
  };
  for (const part of ['grader', 'builder'] as const) {
    const version = versions[part];
    if (!Number.isInteger(version) || version < 1 || version > NEWEST[part])
      throw laterRelease(`version ${version} of the ${part}`);
  }
  return versions;
}

/** For a stimulus. The first builder left no mark. */
export function builderMark(builder: number): { builder?: number } {
  return builder > 1 ? { builder } : {};
}
