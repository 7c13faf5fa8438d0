import assert from 'node:assert/strict';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Benchmark } from '../harness/benchmark.ts';
import { pythonPeer } from '../harness/peers.ts';
import { timed } from '../harness/process.ts';
import { databaseBytes, withRigbook } from '../harness/rigbook.ts';
import { interleave } from '../harness/rounds.ts';
import { type InstantServer, type StoredCost, withInstantServer } from './server.ts';
import { MODEL } from './study.ts';

const INSPECT = '0.3.298';
const [EPISODES, CALLS] = [200, 9];

export const benchmark: Benchmark = {
  about: `200 episodes of ten steps, whole command, against Inspect AI ${INSPECT}`,
  rounds: 3,
  run: ({ folder, rounds, sized }) =>
    withInstantServer(async (server) => {
      const episodes = sized(EPISODES);
      const { rigbook, inspect } = await interleave(rounds, {
        rigbook: rigbookAgent(folder, server, episodes, CALLS),
        inspect: inspectAgent(folder, server, episodes),
      });
      const diskOf = async (tasks: number, calls: number): Promise<number> =>
        (await rigbookAgent(folder, server, tasks, calls)()).diskBytes;
      // An empty notebook has a size too, which would hide the growth.
      const [empty, short, long] = [await diskOf(20, 0), await diskOf(20, 29), await diskOf(20, 299)];
      return [
        {
          what: 'Time',
          unit: 'seconds',
          value: rigbook.seconds,
          beside: { what: 'Inspect AI', value: inspect.seconds },
          inverse: true,
          target: { atLeast: 5 },
        },
        {
          what: 'Disk, episodes of 300 steps',
          unit: 'bytes',
          value: long - empty,
          beside: { what: '30 steps', value: short - empty },
          target: { atMost: 12 },
        },
      ];
    }),
};

function rigbookAgent(
  folder: string,
  server: InstantServer,
  episodes: number,
  calls: number,
): () => Promise<StoredCost> {
  const rig = join(folder, `agent-${episodes}-${calls}.yaml`);
  writeFileSync(join(folder, 'world.js'), 'export const add = (state) => ++state.count;\n');
  writeFileSync(
    rig,
    JSON.stringify({
      rigbook: 1,
      kind: 'agent',
      study: 'counting',
      models: [MODEL],
      interface: 'native',
      max_steps: calls + 1,
      generation: { num_ctx: 65536 },
      tools: [
        {
          name: 'add',
          description: 'Adds one to the count.',
          arguments: [{ name: 'note', description: 'Why.' }],
        },
      ],
      world: { script: 'world.js', state: { count: 0 } },
      tasks: Array.from({ length: episodes }, (_, number) => ({
        id: `job-${number}`,
        user: `Job ${number}. Count to ${calls}.`,
        expect: { state: { count: calls } },
      })),
    }),
  );
  return () =>
    withRigbook({ folder, host: server.url }, async (rigbook) => {
      const { cost, output } = await rigbook.call<{ agents: { succeeded: number }[] }>('run', rig);
      assert.equal(output.agents[0]?.succeeded, episodes);
      await server.asked();
      return { ...cost, diskBytes: databaseBytes(rigbook.home) };
    });
}

function inspectAgent(folder: string, server: InstantServer, episodes: number): () => Promise<StoredCost> {
  const python = pythonPeer(`inspect-ai-${INSPECT}`, [`inspect-ai==${INSPECT}`, 'openai']);
  return async () => {
    const home = mkdtempSync(join(folder, 'inspect-'));
    const args = [
      join(import.meta.dirname, 'inspect_agent.py'),
      server.url,
      MODEL,
      String(episodes),
      String(CALLS),
      home,
    ];
    // Nothing is inherited, so it finds no key and no proxy.
    const { cost, stdout } = await timed(python, args, { cwd: home, env: { HOME: home } });
    assert.equal(Number(stdout), 1);
    assert.equal((await server.asked()).questions, episodes * (CALLS + 1));
    return { ...cost, diskBytes: 0 };
  };
}
