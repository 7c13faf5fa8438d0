import { determinismKind } from '../../protocols/determinism/index.ts';
import { chatHistory } from '../history.ts';
import { withServedPaths } from '../shared/builder-1.ts';
import { rulesOfGrader1 } from '../shared/grader-1.ts';
import { sharedByGrader2 } from '../shared/grader-2.ts';

export const determinismHistory = chatHistory(determinismKind, {
  graders: {
    2: {
      ...sharedByGrader2,
    },
    1: { rules: rulesOfGrader1 },
  },
  builders: {
    1: { protocol: withServedPaths },
  },
});
