import { readFileSync, writeFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { startScriptedOllama } from '../support/scripted-ollama.ts';
import { smallReply, smallRig } from '../support/small-study.ts';
import { createWorkspace } from '../support/workspace.ts';

let server, user, run, sound;

beforeAll(async () => {
  server = await startScriptedOllama({ models: ['careful', 'hasty'], reply: smallReply });
  user = createWorkspace({ host: server.url });
  user.write('rig.yaml', stringify(smallRig()));
  ({ run } = await user.json('run', 'rig.yaml'));
  sound = readFileSync(user.notebook);
});

afterAll(() => server.close().then(user.remove));

function replacing(text, other) {
  return (bytes) => {
    expect(bytes.includes(text)).toBe(true);
    return Buffer.from(bytes.toString('latin1').replaceAll(text, other), 'latin1');
  };
}

/** The figures lie compressed, so they cannot be found as text. */
function flippingSummary(bytes) {
  const database = new Database(user.notebook, { readonly: true });
  const packed = database.prepare('SELECT bytes FROM payloads WHERE size IS NOT NULL').pluck().all();
  database.close();
  const summary = packed.find((payload) => inflateSync(payload).includes('"points":21'));
  const place = bytes.indexOf(summary);
  expect(place).toBeGreaterThan(0);
  const middle = place + (summary.length >> 1);
  return bytes.with(middle, bytes[middle] ^ 1);
}

test.each([
  ['is cut off', 'results', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['has lost its header', 'results', (bytes) => Buffer.from(bytes).fill(0, 0, 100)],
  ['has a flipped bit in its figures', 'results', flippingSummary],
  ['has a flipped bit in its counts', 'results', replacing('"done":12', '"done":13')],
  ['has a flipped bit in an entry', 'cells', replacing('"type":"seal"', '"type":"seam"')],
  ['has a flipped bit in a reply', 'cells', replacing('is four', 'is fous')],
])(
  'a notebook that %s gives no figure, fails `verify`, and stays as it is',
  async (what, command, damage) => {
    const file = user.write(`${what}.sqlite`, damage(sound));
    const read = await user.run(command, run, '--notebook', file);
    expect(read).toEqual({
      status: what.includes('flipped') ? 4 : 2,
      stdout: '',
      stderr: expect.stringMatching(/damaged[^]*backup/),
    });
    expect((await user.run('verify', '--notebook', file)).status).toBe(4);
    expect(readFileSync(file).equals(damage(sound))).toBe(true);
  },
);

test('a newer notebook is neither measured into nor called damaged', async () => {
  const file = user.path('newer.sqlite');
  writeFileSync(file, sound);
  new Database(file).exec('PRAGMA user_version = 1000').close();
  const before = readFileSync(file);
  for (const command of [['run', 'rig.yaml'], ['verify']]) {
    const { status, stderr } = await user.run(...command, '--notebook', file);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/newer Rigbook[^]*Update Rigbook/)]);
  }
  expect(readFileSync(file).equals(before)).toBe(true);
});
