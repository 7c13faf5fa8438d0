import { restraintKind } from '../../protocols/restraint/index.ts';
import { resolve } from '../../protocols/restraint/resolve.ts';
import { chatHistory } from '../history.ts';
import { withServedPaths } from '../shared/builder-1.ts';
import { rulesOfGrader1 } from '../shared/grader-1.ts';
import { sharedByGrader2 } from '../shared/grader-2.ts';
import { rendering, requests } from './builder-1.ts';
import { misbuilt, nextAnalysis } from './corrections-1.ts';
import { grader } from './grader-1.ts';

export const restraintHistory = chatHistory(restraintKind, {
  graders: {
    2: {
      ...sharedByGrader2,
    },
    1: { rules: rulesOfGrader1, kind: () => ({ grader }), nextAnalysis },
  },
  builders: {
    1: {
      kind: () => ({ resolve: (source, files) => resolve(source, files, rendering), requests }),
      protocol: withServedPaths,
      misbuilt,
    },
  },
});
