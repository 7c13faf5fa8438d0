import type { Overrides } from '../history.ts';
import { repliesOfGrader2 } from './replies-2.ts';
import { verdictIn } from './verdict-2.ts';

/** What grader 2 of every kind, that of release 0.2.0, did otherwise in the shared rules and the drivers. */
export const sharedByGrader2: Pick<Overrides, 'rules' | 'driver'> = {
  rules: (newer) => ({ ...repliesOfGrader2(newer), verdictIn }),
};
