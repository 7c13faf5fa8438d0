import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Benchmark, Figure } from '../harness/benchmark.ts';
import { timed, type Cost } from '../harness/process.ts';
import { interleave } from '../harness/rounds.ts';
import { rigbookRun, withInstantServer } from './server.ts';
import { PASSES, townsFor } from './study.ts';

const CELLS = 4000;
const BARE_LOOP = join(import.meta.dirname, 'bare-loop.js');

export const benchmark: Benchmark = {
  about: 'what one more durable cell costs against an instant server',
  rounds: 5,
  run: ({ folder, rounds, sized }) =>
    withInstantServer(async (server) => {
      const few = townsFor(PASSES);
      const many = townsFor(PASSES + sized(CELLS));
      const rigbookFew: () => Promise<Cost> = rigbookRun(folder, server, few);
      await rigbookFew();
      const { lastRequest } = await server.asked();
      const loop = (client: 'fetch' | 'http', cells: number) => async (): Promise<Cost> => {
        const args = [BARE_LOOP, client, server.url, lastRequest, String(cells), join(folder, 'log')];
        const { cost } = await timed(process.execPath, args);
        assert.equal((await server.asked()).questions, cells);
        return cost;
      };
      const costs = await interleave(rounds, {
        rigbookFew,
        rigbookMany: rigbookRun(folder, server, many),
        fetchFew: loop('fetch', few.length * PASSES),
        fetchMany: loop('fetch', many.length * PASSES),
        httpFew: loop('http', few.length * PASSES),
        httpMany: loop('http', many.length * PASSES),
      });
      // The difference leaves out the start, and keeps reading the rig, the pilot and the analysis in.
      const perCell = (small: Cost, large: Cost): number =>
        (large.seconds - small.seconds) / ((many.length - few.length) * PASSES);
      const beside = (what: string, small: Cost, large: Cost): Figure => ({
        what: 'Time per cell',
        unit: 'seconds',
        value: perCell(costs.rigbookFew, costs.rigbookMany),
        beside: { what, value: perCell(small, large) },
      });
      return [
        { ...beside('`fetch` and `fsync`', costs.fetchFew, costs.fetchMany), target: { atMost: 1.5 } },
        // The cost of `fetch` differs severalfold between versions of Node, which can flatter Rigbook.
        beside('`node:http` and `fsync`', costs.httpFew, costs.httpMany),
      ];
    }),
};
