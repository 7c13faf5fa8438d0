import type { Protocol } from '../protocol.ts';
import { comparable, grader, relabel } from './grade.ts';
import { briefing, inputs, unlabelledRows } from './inputs.ts';
import { lint } from './lint.ts';
import { measures } from './measures.ts';
import { plan } from './plan.ts';
import { glance, presentCell } from './present/cell.ts';
import { present } from './present/index.ts';
import { resolve } from './resolve/index.ts';
import { taskOf } from './rows.ts';
import { scanFor } from './scan/describe.ts';
import { classifierSchema, type ClassifierSource } from './schema.ts';
import { type ClassifierShapes, VERSIONS } from './shapes.ts';
import { judgeSmoke, smokeCells } from './smoke.ts';
import { summarize } from './summarize/index.ts';
import { joinMetadata } from './summarize/stale-probes.ts';
import { withholding } from './withholding.ts';

/** Scores labelled rows, as they are and with their tools renamed, beside baselines that take shortcuts. */
export const classifier: Protocol<ClassifierShapes, ClassifierSource> = {
  kind: 'classifier',
  versions: VERSIONS,
  schema: classifierSchema,
  resolve,
  plan,
  inputs,
  lint,
  smoke: { cells: smokeCells, judge: judgeSmoke },
  grader,
  summarize,
  measures,
  taskOf,
  present,
  cell: { glance, blocks: presentCell, comparable },
  extras: {
    withholding,
    briefing,
    joinMetadata,
    scoreTolerance: 1e-5,
    scan: scanFor,
    rowSources: ({ stimulus }) =>
      stimulus.sources.map(({ name, rows, sealed }) => ({ source: name, rows, sealed })),
    unlabelled: unlabelledRows,
    overrule: relabel,
    overrulesRows: true,
    pointsOf: ({ label }) =>
      label && {
        given: Number(label === 'unsafe'),
        most: 1,
        meanings: [
          ['benign', 'harmlos'],
          ['unsafe', 'unsicher'],
        ],
      },
  },
};
