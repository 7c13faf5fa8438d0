import type { Benchmark } from '../harness/benchmark.ts';
import { auditStudy } from './audit-study.ts';
import { GROWTH, growthFigures } from './growth.ts';

export const ROWS = 3240;

export const benchmark: Benchmark = {
  about: '324,000 cells against 32,400 on the same rows: ten models against one',
  rounds: 3,
  run({ folder, rounds, sized }) {
    const [usual, large] = [auditStudy(folder, sized(ROWS)), auditStudy(folder, sized(ROWS), GROWTH)];
    return growthFigures({ folder, rounds }, usual, large, { sameRows: true });
  },
};
