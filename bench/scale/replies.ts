import { withInstantServer } from '../chat/server.ts';
import { checkResults, townsFor, writeRig, type ChatResults } from '../chat/study.ts';
import type { Benchmark } from '../harness/benchmark.ts';
import { GROWTH, growthFigures, type SizedStudy } from './growth.ts';

const USUAL_REPLIES = 2000;

export const benchmark: Benchmark = {
  about: '20,000 replies against 2,000',
  rounds: 3,
  run({ folder, rounds, sized }) {
    const studyOf = (cells: number): SizedStudy<ChatResults> => {
      const towns = townsFor(cells);
      return { rig: writeRig(folder, towns), check: (results) => checkResults(results, towns) };
    };
    const cells = sized(USUAL_REPLIES);
    return withInstantServer(
      ({ url }) => growthFigures({ folder, rounds, host: url }, studyOf(cells), studyOf(GROWTH * cells)),
      { tokenByToken: true },
    );
  },
};
