import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { at } from '../../main/base/lists.ts';
import type { Benchmark, Figure } from '../harness/benchmark.ts';
import { npmPeer } from '../harness/peers.ts';
import { timed } from '../harness/process.ts';
import { databaseBytes } from '../harness/rigbook.ts';
import { interleave } from '../harness/rounds.ts';
import { rigbookRun, withInstantServer, type InstantServer, type StoredCost } from './server.ts';
import { MODEL, PASSES, questionAbout, rightReplies, townsFor } from './study.ts';

const VERSION = '0.126.0';
const CELLS = 2000;
const QUESTIONS = { kind: 'questions' } as const;
const ONE_SERVER_ONLY = new URL('one-server-only.js', import.meta.url).href;
/** Its exit status when some assertion fails, as a tenth of them must. */
const SOME_FAILED = 100;

export const benchmark: Benchmark = {
  about: `2,000 cells of questions, whole command, against promptfoo ${VERSION}`,
  rounds: 3,
  run: ({ folder, rounds, sized }) =>
    withInstantServer(async (server) => {
      const towns = townsFor(sized(CELLS));
      await rigbookRun(folder, server, townsFor(PASSES), QUESTIONS)();
      const config = writeConfig(folder, towns, (await server.asked()).lastRequest);
      const { rigbook, promptfoo } = await interleave(rounds, {
        rigbook: rigbookRun(folder, server, towns, QUESTIONS),
        promptfoo: promptfooRun(folder, server, config, towns),
      });
      const streamed = await withInstantServer((slow) => rigbookRun(folder, slow, towns, QUESTIONS)(), {
        tokenByToken: true,
      });
      const figure = (what: string, key: keyof StoredCost, ours = rigbook): Figure => ({
        what,
        unit: key === 'seconds' ? 'seconds' : 'bytes',
        value: ours[key],
        beside: { what: 'promptfoo', value: promptfoo[key] },
      });
      return [
        { ...figure('Time', 'seconds'), inverse: true, target: { atLeast: 5 } },
        { ...figure('Disk', 'diskBytes'), target: { atMost: 0.5 } },
        {
          ...figure('Disk, replies streamed token by token', 'diskBytes', streamed),
          target: { atMost: 0.5 },
        },
        figure('Peak memory', 'peakBytes'),
      ];
    }),
};

/** The messages and options that Rigbook sent, with checks that need no code. */
function writeConfig(folder: string, towns: readonly string[], request: string): string {
  const { messages, options } = JSON.parse(request) as { messages: object[]; options: object };
  const prompt = [at(messages, 0), { role: 'user', content: questionAbout('{{town}}') }];
  const file = join(folder, 'promptfooconfig.yaml');
  const config = {
    prompts: [JSON.stringify(prompt)],
    providers: [{ id: `ollama:chat:${MODEL}`, config: options }],
    defaultTest: { assert: [{ type: 'is-json' }, { type: 'contains', value: '"{{town}}"' }] },
    tests: towns.map((town) => ({ vars: { town } })),
  };
  writeFileSync(file, stringify(config));
  return file;
}

function promptfooRun(
  folder: string,
  server: InstantServer,
  config: string,
  towns: readonly string[],
): () => Promise<StoredCost> {
  const installed = join(npmPeer('promptfoo', VERSION), 'node_modules/promptfoo');
  const { bin } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8')) as {
    bin: { promptfoo: string };
  };
  const program = ['--import', ONE_SERVER_ONLY, join(installed, bin.promptfoo)];
  const flags = ['--max-concurrency', '1', '--repeat', String(PASSES), '--no-cache', '--no-table'];
  return async () => {
    const home = mkdtempSync(join(folder, 'promptfoo-'));
    // Nothing is inherited, so it finds no key and no proxy.
    const env = {
      OLLAMA_BASE_URL: server.url,
      PROMPTFOO_CONFIG_DIR: home,
      PROMPTFOO_DISABLE_TELEMETRY: '1',
      PROMPTFOO_DISABLE_UPDATE: '1',
      PROMPTFOO_DISABLE_SHARING: '1',
      PROMPTFOO_DISABLE_REMOTE_GENERATION: '1',
      PROMPTFOO_DISABLE_DEBUG_LOG: '1',
    };
    const { cost, stdout } = await timed(
      process.execPath,
      [...program, 'eval', '--config', config, ...flags, '--no-progress-bar'],
      { cwd: home, env, status: SOME_FAILED },
    );
    assert.equal((await server.asked()).questions, towns.length * PASSES);
    assert.match(stdout.replaceAll(',', ''), new RegExp(`\\b${rightReplies(towns)} passed`));
    return { ...cost, diskBytes: databaseBytes(home) };
  };
}
