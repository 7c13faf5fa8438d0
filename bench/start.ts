import assert from 'node:assert/strict';
import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import type { Benchmark, Figure } from './harness/benchmark.ts';
import { timed, type Cost } from './harness/process.ts';
import { LAUNCHER, withRigbook, type Rigbook } from './harness/rigbook.ts';
import { interleave } from './harness/rounds.ts';

export const benchmark: Benchmark = {
  about: '`rigbook runs` against an empty Node program',
  rounds: 21,
  run: ({ folder, rounds }) =>
    withRigbook({ folder }, async (rigbook) => {
      await rigbook.call('demo');
      const figures = [await startUnder(process.execPath, rigbook, rounds)];
      const other = otherNode();
      if (other) figures.push(await startUnder(other, rigbook, rounds));
      return figures;
    }),
};

async function startUnder(node: string, { env }: Rigbook, rounds: number): Promise<Figure> {
  const version = (await timed(node, ['--version'])).stdout.trim();
  const { runs, empty } = await interleave(rounds, {
    async runs(): Promise<Cost> {
      const { cost, stdout } = await timed(node, [LAUNCHER, 'runs'], { env });
      assert.match(stdout, /demo-tool-names +complete/);
      return cost;
    },
    empty: async () => (await timed(node, ['-e', '0'])).cost,
  });
  return {
    what: `\`rigbook runs\`, started by Node ${version}`,
    unit: 'seconds',
    value: runs.seconds,
    beside: { what: '`node -e 0`', value: empty.seconds },
    target: { atMost: 8 },
  };
}

/** Started by any Node but the pinned one, the launcher has to start that as well. */
function otherNode(): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, basename(process.execPath)))
    .find((file) => existsSync(file) && realpathSync(file) !== realpathSync(process.execPath));
}
