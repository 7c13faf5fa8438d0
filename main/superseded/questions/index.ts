import { questionsKind } from '../../protocols/questions/index.ts';
import { chatHistory } from '../history.ts';
import { sharedByBuilder2 } from '../shared/builder-2.ts';
import { sharedByGrader2 } from '../shared/grader-2.ts';

export const questionsHistory = chatHistory(questionsKind, {
  graders: {
    2: {
      ...sharedByGrader2,
    },
  },
  builders: {
    2: {
      ...sharedByBuilder2,
    },
  },
});
