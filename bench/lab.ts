import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { distinct } from '../main/base/lists.ts';
import type { CampaignResult } from '../main/lab/conclusion.ts';
import { withInstantServer } from './chat/server.ts';
import { MODEL, questionAbout, townsFor, PASSES } from './chat/study.ts';
import type { Benchmark } from './harness/benchmark.ts';
import { peakMemory } from './harness/process.ts';
import { LAUNCHER, type Rigbook, withRigbook } from './harness/rigbook.ts';
import { interleave } from './harness/rounds.ts';

const REPLY_MS = 200;

/** Starts a command that runs until it is stopped, and resolves once it says `ready`. */
async function service(
  { env }: Rigbook,
  ready: string,
  ...args: string[]
): Promise<{ pid?: number; stop: () => Promise<unknown> }> {
  const child = spawn(process.execPath, [LAUNCHER, ...args], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  const said = new Promise((resolve) =>
    createInterface(child.stderr).on('line', (line) => line.includes(ready) && resolve(line)),
  );
  assert.equal(typeof (await Promise.race([said, exited])), 'string', `rigbook ${args.join(' ')} ended`);
  return { pid: child.pid, stop: () => (child.kill(), exited) };
}

/** Times `lab run --split` on a fresh lab. The scripted server answers any number of requests at once. */
function campaign(
  folder: string,
  host: string,
  machines: number,
  subjects: number,
  cells: number,
): () => Promise<{ seconds: number; used: number; workerBytes: number | null }> {
  const rig = join(folder, `lab-${subjects}.yaml`);
  const models = Array.from({ length: subjects }, (_, seed) => ({
    name: `subject-${seed}`,
    model: MODEL,
    generation: { seed },
  }));
  const items = townsFor(cells).map((town) => ({ town }));
  writeFileSync(
    rig,
    JSON.stringify({
      rigbook: 1,
      kind: 'questions',
      study: 'towns',
      models,
      passes: PASSES,
      prompt: questionAbout('{{town}}'),
      items,
      checks: [{ json: {} }],
    }),
  );
  return () =>
    withRigbook({ folder, host }, async (asker) => {
      const invitation = join(asker.home, 'invitation.json');
      const server = await service(asker, 'The lab is open', 'lab', 'start', '--invitation', invitation);
      const homeOf = (number: number): Rigbook => ({
        ...asker,
        env: { ...asker.env, RIGBOOK_HOME: join(asker.home, `worker-${number}`) },
      });
      const workers = await Promise.all(
        Array.from({ length: machines }, (_, number) =>
          service(homeOf(number), 'is in the lab', 'lab', 'join', invitation),
        ),
      );
      try {
        const { cost, output } = await asker.call<CampaignResult>('lab', 'run', rig, invitation, '--split');
        assert.deepEqual(
          output.runs.flatMap((run) => run.subjects),
          models.map(({ name }) => name),
        );
        return {
          seconds: cost.seconds,
          used: distinct(output.runs.map(({ machine }) => machine)).length,
          workerBytes: peakMemory(workers[0]?.pid),
        };
      } finally {
        await Promise.all(workers.map(({ stop }) => stop()));
        await server.stop();
      }
    });
}

export const benchmark: Benchmark = {
  about: `six subjects of 40 cells whose replies take ${REPLY_MS} ms, on three machines against one; and 32 subjects on 32`,
  rounds: 3,
  run: ({ folder, rounds, sized }) =>
    withInstantServer(
      async ({ url }) => {
        const { one, three } = await interleave(rounds, {
          one: campaign(folder, url, 1, 6, sized(40)),
          three: campaign(folder, url, 3, 6, sized(40)),
        });
        const many = await campaign(folder, url, 32, 32, sized(40))();
        return [
          {
            what: 'Three machines',
            unit: 'seconds',
            value: three.seconds,
            beside: { what: 'one', value: one.seconds },
            inverse: true,
            target: { atLeast: 2.3 },
          },
          { what: '32 subjects on 32 workers', unit: 'seconds', value: many.seconds },
          { what: 'Workers that took one', unit: 'number', value: many.used },
          { what: 'Memory of a worker', unit: 'bytes', value: many.workerBytes },
        ];
      },
      { delayMs: REPLY_MS },
    ),
};
