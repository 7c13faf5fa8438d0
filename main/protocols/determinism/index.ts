import { type ChatKind, chatProtocol } from '../chat/protocol.ts';
import { cellsOf } from './cite.ts';
import { grader, replyText } from './grade.ts';
import { requests, slots } from './plan.ts';
import { gradeBlocks, verdict } from './present/cell.ts';
import { present } from './present/index.ts';
import { resolve } from './resolve.ts';
import { determinismSchema, type DeterminismSource } from './schema.ts';
import type { Determinism } from './shapes.ts';
import { distinctCells, lint } from './smoke.ts';
import { summarize } from './summarize.ts';

/** Groups of repeated requests: does a model give the same reply again, and where does it part? */
export const determinismKind: ChatKind<Determinism, DeterminismSource> = {
  kind: 'determinism',
  versions: { grader: 3, builder: 2 },
  schema: determinismSchema,
  resolve,
  slots,
  requests,
  lint,
  distinctCells,
  grader,
  summarize,
  present: (columns, _views, locale) => present(columns, locale),
  verdict,
  gradeBlocks,
  measures: () => ({ list: [], select: cellsOf }),
  relativeScores: true,
  comparable: (output, grade) => ({
    bytes: replyText(output),
    parsed: output.content.trim(),
    score: grade.same === null ? null : Number(grade.same),
  }),
};

export const determinism = chatProtocol(determinismKind);
