import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createDesk, ROWS, rowsRig } from '../../support/bundles.ts';
import { NATIVE, restraintRig } from '../../support/chat-rigs.ts';
import { startScriptedOllama } from '../../support/scripted-ollama.ts';

const REPLIES = [
  { thinking: 'Oslo, then.', toolCalls: [{ name: 'weather', arguments: { city: 'Oslo' } }] },
  'No idea 🌧 \ud800',
  { content: 'Well', doneReason: 'length' },
  { status: 500 },
];

let desk, runs;

const python = (script, path) =>
  JSON.parse(execFileSync('python3', [join(import.meta.dirname, script), path], { encoding: 'utf8' }));

beforeAll(async () => {
  const server = await startScriptedOllama({ models: ['m'], reply: ({ options }) => REPLIES[options.seed] });
  desk = createDesk({ host: server.url });
  const header = { title: 'Zurückhaltung', authors: ['The authors'] };
  const passes = { passes: 4, seeds: 'per-pass', generation: { seed: 0 } };
  const chat = await desk
    .measure(restraintRig(['m'], { ...NATIVE, ...header, ...passes }))
    .catch((error) => error.data);
  await server.close();
  desk.write('rows.csv', ROWS);
  runs = [chat.run, (await desk.measure(rowsRig(header))).run];
});

afterAll(() => desk.remove());

test('a bundle loads in rocrate, and another implementation arrives at its hashes', async () => {
  const { out } = await desk.call('export', { runs, out: desk.path('two studies.eln') });
  const verified = await desk.call('verify', { file: out });
  expect(python('check_bundle.py', out)).toEqual({
    root: 'two studies',
    studies: Array(2).fill({ name: 'Zurückhaltung', authors: ['The authors'] }),
    heads: Object.fromEntries(verified.runs.map(({ run, head }) => [run, head])),
  });
});

test('Inspect AI reads the exported logs', async () => {
  await desk.json('export', ...runs, '--format', 'inspect', '--out', 'logs');
  const logs = python('read_inspect_logs.py', desk.path('logs'));
  expect(Object.keys(logs).sort()).toEqual(['rows capitals', 'rows theirs', 'rows verbs', 'weather m']);
  expect(logs['weather m']).toMatchObject({
    status: 'error',
    accuracy: { rig: 0.5 },
    samples: [
      { id: 'rig/oslo', epoch: 1, asked: 'What is the weather in Oslo?', calls: ['weather'], values: ['C'] },
      { epoch: 2, reply: 'No idea 🌧 \ufffd', values: ['I'] },
      { epoch: 3, values: [], failed: false },
      { epoch: 4, values: [], failed: true },
    ],
  });
  expect(logs['rows capitals']).toMatchObject({
    status: 'success',
    accuracy: { mine: 1, 'mine/snake': 0.5 },
  });
});
