/** Where a stored rig names its versions. Version 1 of a builder left no mark, or one of another name. */
import type { Rig } from '../base/rig.ts';
import type { Versions } from '../base/versions.ts';

export function versionsOf(rig: Pick<Rig, 'stimulus' | 'analysis'>): Versions {
  const stimulus = rig.stimulus as { builder?: number; renamerVersion?: number };
  const analysis = rig.analysis as { grader?: number; graderVersion?: number };
  return {
    grader: analysis.grader ?? analysis.graderVersion ?? 1,
    builder: stimulus.builder ?? stimulus.renamerVersion ?? 1,
  };
}

export function withGraderMark(analysis: unknown, grader: number): object {
  const marked = analysis as object;
  return { ...marked, ['graderVersion' in marked ? 'graderVersion' : 'grader']: grader };
}

export function withBuilderMark(stimulus: unknown, builder: number): object {
  const { builder: _newer, ...unmarked } = stimulus as { builder?: number };
  return builder === 1 ? unmarked : { ...unmarked, builder };
}
