import assert from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Results } from '../../main/analysis/results.ts';
import { withInstantServer } from '../chat/server.ts';
import { questionAbout } from '../chat/study.ts';
import type { Benchmark, Figure } from '../harness/benchmark.ts';
import { timed } from '../harness/process.ts';
import { LAUNCHER, type Rigbook, withRigbook } from '../harness/rigbook.ts';
import { interleave, type Sample } from '../harness/rounds.ts';

const MODELS = 50;
const LEVELS = 4;
const SETUPS = LEVELS ** 3;
const ROWS = 8;

/** Each output, with the command that writes it. */
const OUTPUTS = {
  'Full PDF': ['report', 'full.pdf'],
  'Short PDF, in German': ['report', 'short.pdf', '--length', 'short', '--lang', 'de'],
  'Full HTML': ['report', 'full.html'],
  CSV: ['report', 'tables', '--format', 'csv'],
  Bundle: ['export', 'bundle.eln'],
} as const;

export const benchmark: Benchmark = {
  about: `reports and the bundle of ${MODELS} models in ${SETUPS} setups`,
  rounds: 1,
  run({ folder, rounds, sized }) {
    const models = Array.from({ length: sized(MODELS) }, (_, index) => `model-${index + 1}:latest`);
    const rig = join(folder, 'design.yaml');
    writeFileSync(rig, JSON.stringify(rigOf(models)));
    const work = async (rigbook: Rigbook): Promise<Figure[]> => {
      const { output } = await rigbook.call<Results>('run', rig);
      assert.equal(output.cells.done, models.length * SETUPS * ROWS);
      const figures = await costs(rigbook, output.run, rounds);
      const lines = readFileSync(join(rigbook.home, 'tables/speed.csv'), 'utf8').trimEnd().split('\n');
      assert.equal(lines.length - 1, models.length * SETUPS, 'The CSV has every row');
      return [...figures, ...sizes(rigbook.home)];
    };
    return withInstantServer(({ url }) => withRigbook({ folder, host: url }, work), { models });
  },
};

function rigOf(models: string[]): object {
  const factor = (setup: (level: number) => object): object =>
    Object.fromEntries(Array.from({ length: LEVELS }, (_, level) => [`level-${level + 1}`, setup(level)]));
  return {
    rigbook: 1,
    kind: 'questions',
    study: 'design',
    models,
    prompt: questionAbout('{{town}}'),
    items: Array.from({ length: ROWS }, (_, index) => ({ town: `Town${index + 1}` })),
    checks: [{ contains: '{{town}}' }],
    vary: {
      wording: factor((level) => ({ system: `Name the town in ${level + 1} words or more.` })),
      temperature: factor((level) => ({ generation: { temperature: level / LEVELS } })),
      budget: factor((level) => ({ generation: { num_predict: 128 * (level + 1) } })),
    },
  };
}

async function costs({ home, env }: Rigbook, run: string, rounds: number): Promise<Figure[]> {
  const writing =
    ([command, ...rest]: readonly [string, ...string[]]) =>
    async (): Promise<Sample> => {
      const args = [LAUNCHER, command, run, '--out', ...rest];
      const { cost, processorSeconds } = await timed(process.execPath, args, {
        cwd: home,
        env,
        withChild: true,
      });
      return { ...cost, processorSeconds };
    };
  const samples = await interleave(
    rounds,
    Object.fromEntries(Object.entries(OUTPUTS).map(([name, args]) => [name, writing(args)])),
  );
  return Object.entries(samples).flatMap(
    ([what, { seconds = null, peakBytes = null, processorSeconds = null }]): Figure[] => [
      { what, unit: 'seconds', value: seconds, target: { atMost: 30 } },
      { what: `${what}, processor time`, unit: 'seconds', value: processorSeconds },
      { what: `${what}, peak memory`, unit: 'bytes', value: peakBytes, target: { atMost: 2 ** 30 } },
    ],
  );
}

function sizes(home: string): Figure[] {
  const pagesOf = (file: string): number | null =>
    readFileSync(join(home, file), 'latin1').match(/\/Type ?\/Page\b/g)?.length ?? null;
  return [
    { what: 'Pages of the short PDF', unit: 'number', value: pagesOf('short.pdf'), target: { atMost: 4 } },
    { what: 'Pages of the full PDF', unit: 'number', value: pagesOf('full.pdf') },
    ...['full.html', 'bundle.eln'].map((file): Figure => ({
      what: `Size of ${file}`,
      unit: 'bytes',
      value: statSync(join(home, file)).size,
    })),
  ];
}
