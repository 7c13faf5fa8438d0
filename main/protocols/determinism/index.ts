import { NEWEST } from '../../base/versions.ts';
import type { Protocol } from '../protocol.ts';
import { grader, replyText } from './grade.ts';
import { inputs, plan, size } from './plan.ts';
import { glance, presentCell } from './present/cell.ts';
import { present } from './present/index.ts';
import { resolve } from './resolve.ts';
import { determinismSchema, type DeterminismSource } from './schema.ts';
import type { Determinism } from './shapes.ts';
import { judgeSmoke, lint, smokeCells } from './smoke.ts';
import { summarize } from './summarize.ts';

/** Groups of repeated requests: does a model give the same reply again, and where does it part? */
export const determinism: Protocol<Determinism, DeterminismSource> = {
  kind: 'determinism',
  schema: determinismSchema,
  resolve: (...given) => Promise.try(resolve, ...given),
  corrections: { analysis: () => ({ grader: NEWEST.grader }), canDiffer: () => true },
  lint,
  plan,
  size,
  inputs,
  smokeCells,
  judgeSmoke,
  grader,
  summarize,
  present: (columns, _prose, locale) => present(columns, locale),
  presentCell: (_rig, shown, locale) => presentCell(shown, locale),
  glance,
  comparable: (output, grade) => ({
    bytes: replyText(output),
    parsed: output.content.trim(),
    score: grade.same === null ? null : Number(grade.same),
  }),
  scoreTolerance: 0,
};
