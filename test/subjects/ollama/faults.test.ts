import { expect, onTestFinished, test } from 'vitest';
import { restraintRig, RIGHT_CALL } from '../../support/chat-rigs.ts';
import { startScriptedOllama } from '../../support/scripted-ollama.ts';
import { createWorkspace } from '../../support/workspace.ts';

const POINTS = 4;

/** Runs a rig whose only right reply is the default. `faults(pass, server)` can give another. */
async function runWith(passes, faults, env = {}) {
  const server = await startScriptedOllama({
    models: ['m'],
    reply: async ({ options }) => (await faults(options.seed, server)) ?? RIGHT_CALL,
  });
  const workspace = createWorkspace({ host: server.url, env });
  onTestFinished(async () => {
    await server.close();
    workspace.remove();
  });
  workspace.write('rig.yaml', restraintRig(['m'], { passes, seeds: 'per-pass' }));
  const ended = await workspace.run('run', 'rig.yaml', '--json');
  return { server, workspace, ended, results: JSON.parse(ended.stdout) };
}

/** No fault became a wrong answer, a resume asks for just what is missing, and the record verifies. */
async function expectRecovery({ server, workspace, results }) {
  const { planned, done } = results.cells;
  expect(results.models).toMatchObject([{ points: done * POINTS, maxPoints: done * POINTS }]);
  server.reply = () => RIGHT_CALL;
  const asked = server.chats.length;
  const resumed = await workspace.json('resume', results.run);
  expect(resumed).toMatchObject({ status: 'complete', models: [{ points: planned * POINTS }] });
  expect(server.chats.length - asked).toBe(planned - done);
  expect((await workspace.run('verify')).status).toBe(0);
}

test('passing faults are asked again; a 500, a failed stream and a reply that is no JSON are errors', async () => {
  const queued = new Map([
    [3, [{ status: 503 }, { fault: 'drop' }]],
    [4, [{ content: '{"tool": null', fault: 'break' }]],
    [5, [{ status: 500, raw: 'Internal Server Error' }]],
    [6, [{ content: '{"tool": null, "answer": "No."}', error: 'the runner has stopped' }]],
    [7, [{ raw: '<html>Sign in</html>' }]],
  ]);
  const run = await runWith(8, (pass) => queued.get(pass)?.shift());
  expect(run.ended.status).toBe(1);
  expect(run.results).toMatchObject({ status: 'incomplete', cells: { done: 5, truncated: 0, errors: 3 } });
  await expectRecovery(run);
});

test('a server that goes away ends the run at that cell', async () => {
  const run = await runWith(50, (pass, server) => (pass === 4 ? void server.close() : undefined));
  expect([run.ended.status, run.ended.stderr]).toEqual([1, expect.stringContaining('has stopped answering')]);
  expect(run.results.cells).toMatchObject({ done: 3, errors: 1 });
  await run.server.reopen();
  await expectRecovery(run);
});

test('one hang costs its cell, and two in a row end the run', async () => {
  const faults = { 3: { fault: 'hang' }, 5: { content: '{"to', fault: 'stall' }, 6: { fault: 'hang' } };
  const run = await runWith(9, (pass) => faults[pass], { RIGBOOK_TIMEOUT_SECONDS: '1' });
  expect([run.ended.status, run.ended.stderr]).toEqual([
    1,
    expect.stringContaining('RIGBOOK_TIMEOUT_SECONDS'),
  ]);
  expect(run.results.cells).toMatchObject({ done: 3, errors: 3 });
  await expectRecovery(run);
});

test('answers of a model that was replaced in mid-run are never counted', async () => {
  const run = await runWith(8, (pass, server) => {
    if (pass < 5) return undefined;
    server.change('m', { weights: 'other' });
    return '{"tool": null, "answer": "No."}';
  });
  expect([run.ended.status, run.ended.stderr]).toEqual([3, expect.stringContaining('replaced')]);
  expect((await run.workspace.run('resume', run.results.run)).status).toBe(3);
  run.server.change('m', { weights: 'm' });
  await expectRecovery(run);
});
