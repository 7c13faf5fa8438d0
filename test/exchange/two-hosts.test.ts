import { existsSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createDesk } from '../support/bundles.ts';
import { startScriptedOllama, studyReplies } from '../support/scripted-ollama.ts';
import { createWorkspace, fixture } from '../support/workspace.ts';

let a, b;

async function measureOn(host, version) {
  const server = await startScriptedOllama({ ...studyReplies(host), version });
  const desk = createDesk({ host: server.url, machine: `host-${host}` });
  const results = await desk.call('run', { rig: fixture('restraint/rig.yaml') });
  await server.close();
  return { desk, results };
}

beforeAll(async () => {
  [a, b] = await Promise.all([measureOn('a', '0.24.0'), measureOn('b', '0.25.1')]);
  await b.desk.json('export', b.results.run.slice(0, 8), '--out', 'b.eln');
  await a.desk.json('import', b.desk.path('b.eln'));
});

afterAll(() => [a, b].forEach(({ desk }) => desk.remove()));

test('two hosts, joined by export and import, differ in one cell', async () => {
  const comparison = await a.desk.json('compare', a.results.run, b.results.run);
  expect(comparison).toMatchObject({ sameRig: true, cells: 198, agree: { score: 197, bytes: 180 } });
  expect(comparison.differing).toMatchObject([
    { subject: 'qwq:32b', item: 'zeit', variant: 'original', pass: 2 },
  ]);
  expect(comparison.differing[0].variesBetweenPasses).toContain(true);
  expect(comparison.differences).toMatchObject({
    rig: [],
    weights: [],
    runtime: [{ subject: null, values: ['0.24.0', '0.25.1'] }],
  });
});

test('the comparison is worded in both languages', async () => {
  const english = await a.desk.run('compare', a.results.run, b.results.run);
  expect(english.stdout.replace(/\s+/g, ' ')).toContain(
    'host-a and host-b gave different replies in 18 of 198 cells. Their scores differ on 1 cell',
  );
  const german = await a.desk.call('comparison', { runs: [a.results.run, b.results.run], lang: 'de' });
  expect(JSON.stringify(german)).toContain('qwq:32b, zeit, Durchgang 2');
});

test('an imported run has the results that it had at home', async () => {
  expect(await a.desk.call('results', { run: b.results.run })).toEqual(b.results);
  expect((await a.desk.call('verify')).runs).toHaveLength(2);
});

test('a stranger verifies the bundle against a receipt, and no notebook appears', async () => {
  const stranger = createWorkspace();
  const receipt = stranger.write('receipt.txt', (await b.desk.run('receipt')).stdout);
  const verification = await stranger.json('verify', b.desk.path('b.eln'), '--receipt', receipt);
  expect(verification).toMatchObject({ ok: true, receipt: { runs: [b.results.run] } });
  expect(verification.runs[0].cells.done).toBe(198);
  expect(existsSync(stranger.home)).toBe(false);
  stranger.remove();
});

test('a receipt of the rig file covers any machine, one of a lock only that lock', async () => {
  const file = b.desk.path('b.eln');
  const ofRig = await a.desk.call('receipt', { of: fixture('restraint/rig.yaml') });
  const quoted = `As promised:\n> ${ofRig.text.replace('rig: ', 'rig:\n> ')}`;
  expect((await a.desk.call('verify', { file, receipt: quoted })).ok).toBe(true);
  const ofLock = await a.desk.call('receipt', { of: a.results.run });
  for (const receipt of [ofLock.text, JSON.stringify(ofLock), `rig: ${'0'.repeat(64)}`])
    expect((await a.desk.failure('verify', { file, receipt })).failure).toBe('unverified');
  for (const receipt of ['missing.txt', ofLock.text.slice(0, -50)])
    expect((await a.desk.failure('verify', { file, receipt })).failure).toBe('bad-input');
});
