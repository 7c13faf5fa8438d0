import { classifier } from '../../protocols/classifier/index.ts';
import { resolve } from '../../protocols/classifier/resolve/index.ts';
import type { ClassifierSource } from '../../protocols/classifier/schema.ts';
import type { ClassifierShapes } from '../../protocols/classifier/shapes.ts';
import type { History, Overrides } from '../history.ts';
import { sharedByBuilder2 } from '../shared/builder-2.ts';
import { rulesOfGrader1 } from '../shared/grader-1.ts';
import { sharedByGrader2 } from '../shared/grader-2.ts';
import { driver, protocol, rules } from './builder-1.ts';
import * as builder2 from './builder-2.ts';
import { misbuilt } from './misbuilt-1.ts';

export const classifierHistory: History<ClassifierShapes, Overrides<ClassifierShapes, ClassifierSource>> = {
  kind: classifier.kind,
  protocolUnder: (inForce) => ({
    ...classifier,
    resolve: (source: ClassifierSource, files) => resolve(source, files, inForce.rules),
  }),
  graders: {
    2: {
      ...sharedByGrader2,
    },
    1: { rules: rulesOfGrader1, canDiffer: ({ roster }) => roster.some((one) => one.driver === 'judge') },
  },
  builders: {
    2: {
      ...sharedByBuilder2,
      ...builder2,
    },
    1: { rules, driver, protocol, misbuilt },
  },
};
