import type { Benchmark } from '../harness/benchmark.ts';
import { interleave } from '../harness/rounds.ts';
import { rigbookRun, withInstantServer } from './server.ts';
import { townsFor } from './study.ts';

export const benchmark: Benchmark = {
  about: '400 cells whose replies take 100 ms, whole command, eight at once against one',
  rounds: 3,
  run: ({ folder, rounds, sized }) =>
    withInstantServer(
      async (server) => {
        const towns = townsFor(sized(400));
        const { one, eight } = await interleave(rounds, {
          one: rigbookRun(folder, server, towns, { kind: 'questions', concurrency: 1 }),
          eight: rigbookRun(folder, server, towns, { kind: 'questions', concurrency: 8 }),
        });
        return [
          {
            what: '`concurrency: 8`',
            unit: 'seconds',
            value: eight.seconds,
            beside: { what: '`concurrency: 1`', value: one.seconds },
            inverse: true,
            target: { atLeast: 6 },
          },
        ];
      },
      { delayMs: 100 },
    ),
};
