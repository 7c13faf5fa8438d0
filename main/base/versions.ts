/** Each kind has its own. Both are part of a rig's hash; a change that can alter what either gives needs a new number. */
export interface Versions {
  /** Of the path from raw bytes to a status, an output and a grade. */
  grader: number;
  /** Of the path from a rig file to what a subject is given. */
  builder: number;
}

/** Of the path from graded cells to figures. An analysis stores it; no rig's hash holds it. */
export const SUMMARY_VERSION = 3;
