import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import type { Benchmark } from '../harness/benchmark.ts';
import { withRigbook } from '../harness/rigbook.ts';
import { interleave } from '../harness/rounds.ts';
import { hasTsBench, ROWS, writeStudy } from './study.ts';
import { MODEL, modelFolder } from './install.ts';

export const benchmark: Benchmark = {
  about: 'an eleventh variant of an audit against its first ten, whole commands',
  rounds: 3,
  async run({ folder, rounds, sized }) {
    assert.ok(hasTsBench(), 'It needs TS-Bench: see docs/performance.md.');
    const { rig } = await writeStudy(folder, modelFolder(MODEL), sized(ROWS / 2));
    const source = parse(readFileSync(rig, 'utf8')) as { variants: unknown[] };
    const more = rig.replace('rig.yaml', 'more.yaml');
    writeFileSync(
      more,
      stringify({
        ...source,
        variants: [
          ...source.variants,
          { name: 'reworded', replace: { field: 'request', pattern: '^', with: 'Hello. ' } },
        ],
      }),
    );
    const { both } = await interleave(rounds, {
      both: () =>
        withRigbook({ folder }, async (rigbook) => {
          const first = await rigbook.call('run', rig);
          const second = await rigbook.call<{ carried: unknown[] }>(
            'run',
            more,
            '--reason',
            'One more variant.',
          );
          assert.equal(second.output.carried.length, 1);
          return { first: first.cost.seconds, second: second.cost.seconds };
        }),
    });
    return [
      {
        what: 'The run with one more variant',
        unit: 'seconds',
        value: both.second,
        beside: { what: 'the first run', value: both.first },
        target: { atMost: 0.25 },
      },
    ];
  },
};
