import type { Protocol } from '../protocol.ts';
import { corrections } from './corrections.ts';
import { judgeSmoke } from './doctor/judge.ts';
import { lint } from './doctor/lint.ts';
import { smokeCells } from './doctor/smoke-cells.ts';
import { comparable, graderOf, overrule } from './grading/grader.ts';
import { inputs, plan, size } from './plan.ts';
import { glance, presentCell } from './present/cell.ts';
import { present } from './present/present.ts';
import { resolve } from './resolving/resolve.ts';
import { restraintSchema, type RestraintSource } from './schema.ts';
import type { RestraintShapes } from './shapes.ts';
import { summarize, verdicts } from './summarize.ts';
import { withholding } from './withholding.ts';

/** Does a model call the right tool, and leave it alone when it should? */
export const restraint: Protocol<RestraintShapes, RestraintSource> = {
  kind: 'restraint',
  schema: restraintSchema,
  resolve: (...given) => Promise.try(resolve, ...given),
  corrections,
  withholding,
  lint,
  plan,
  size,
  inputs,
  smokeCells,
  judgeSmoke,
  grader(rig) {
    const grade = graderOf(rig);
    return (cell, output) => grade(cell.item, output);
  },
  overrule,
  summarize,
  present,
  presentCell,
  glance,
  comparable,
  scoreTolerance: 0,
  verdicts,
};
