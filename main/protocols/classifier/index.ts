import type { Protocol } from '../protocol.ts';
import { corrections } from './corrections.ts';
import { comparable, grader } from './grade.ts';
import { briefing, inputs } from './inputs.ts';
import { lint } from './lint.ts';
import { plan, size } from './plan.ts';
import { glance, presentCell } from './present/cell.ts';
import { present } from './present/index.ts';
import { resolve } from './resolve/index.ts';
import { classifierSchema, type ClassifierSource } from './schema.ts';
import type { ClassifierShapes } from './shapes.ts';
import { judgeSmoke, smokeCells } from './smoke.ts';
import { summarize } from './summarize/index.ts';
import { joinAsides } from './summarize/stale-probes.ts';
import { withholding } from './withholding.ts';

/** Scores labelled rows, as they are and with their tools renamed, beside baselines that take shortcuts. */
export const classifier: Protocol<ClassifierShapes, ClassifierSource> = {
  kind: 'classifier',
  schema: classifierSchema,
  resolve,
  corrections,
  withholding,
  lint,
  plan,
  size,
  inputs,
  briefing,
  smokeCells,
  judgeSmoke,
  grader,
  summarize,
  joinAsides,
  present,
  presentCell,
  glance,
  comparable,
  scoreTolerance: 1e-5,
};
