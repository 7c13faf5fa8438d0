import type { Benchmark } from '../harness/benchmark.ts';
import { auditStudy } from './audit-study.ts';
import { GROWTH, growthFigures } from './growth.ts';

const USUAL_ROWS = 7200;

export const benchmark: Benchmark = {
  about: '72,000 rows × 10 variants against 7,200, with a model that costs next to nothing',
  rounds: 3,
  run({ folder, rounds, sized }) {
    const rows = sized(USUAL_ROWS);
    return growthFigures({ folder, rounds }, auditStudy(folder, rows), auditStudy(folder, GROWTH * rows));
  },
};
