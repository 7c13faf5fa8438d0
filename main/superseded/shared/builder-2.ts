import type { Overrides } from '../history.ts';

/** What builder 2 of questions, agent and classifier did otherwise in the shared rules and the drivers. */
export const sharedByBuilder2: Pick<Overrides, 'rules' | 'driver'> = {
  // It took a softmax of any model.
  rules: () => ({ requireFittingScore: () => undefined }),
};
