import { spread } from '../../base/lists.ts';
import { questionsKind } from '../../protocols/questions/index.ts';
import { chatHistory } from '../history.ts';
import { sharedByBuilder2 } from '../shared/builder-2.ts';
import { sharedByGrader2 } from '../shared/grader-2.ts';
import { copiedPasses, withSameSeed } from '../shared/seeds-2.ts';
import { resolve } from './cells-2.ts';
import { grader } from './grader-2.ts';

export const questionsHistory = chatHistory(questionsKind, {
  graders: {
    2: {
      ...sharedByGrader2,
      kind: () => ({ grader }),
    },
  },
  builders: {
    2: {
      ...sharedByBuilder2,
      kind: () => ({
        resolve: (source, files) => {
          // It spaced a sample's rows evenly, whatever their tasks.
          const data = source.data.map((one) => ({ ...one, draw: spread }));
          return resolve(withSameSeed({ ...source, data }), files);
        },
      }),
      misbuilt: copiedPasses,
    },
  },
});
