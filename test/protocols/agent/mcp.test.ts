import { existsSync, mkdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../../../main/install/layout.ts';
import { agentDesk, agentRig, answer, call, saying } from './study.ts';

const FILESYSTEM = packagePath('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const TASK = {
  user: 'Write it down.',
  expect: { answer: { contains: ['written'] } },
  never: [{ tool: 'move_file' }],
};
const mcpRig = (command, task = TASK) =>
  agentRig({ tools: [], generation: { num_ctx: 16384 }, world: { mcp: { command } } }, task);

/** It notes each start, lists one tool, and does `onCall` when that is called. */
const server = (onCall) => `
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
appendFileSync('starts', 'x');
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const reply = (result) => console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
  if (method === 'initialize') reply({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'own', version: '1' } });
  if (method === 'tools/list') reply({ tools: [{ name: 'move_file', inputSchema: { type: 'object' } }] });
  if (method === 'tools/call') { ${onCall} }
}`;

it('uses the real filesystem server', async () => {
  const desk = await agentDesk(
    saying(
      call('write_file', { path: 'note.txt', content: 'hello' }),
      call('read_text_file', { path: 'note.txt' }),
      answer('It is written.'),
    ),
  );
  mkdirSync(desk.path('room'));
  const { run, agents } = await desk.measure(mcpRig([process.execPath, FILESYSTEM, desk.path('room')]), {
    allowCommand: true,
  });
  expect([agents[0].succeeded, desk.read('room/note.txt')]).toEqual([1, 'hello']);
  expect((await desk.cellsOf(run))[0].output.calls[1].result).toBe('hello');
  expect(JSON.stringify(await desk.call('presentation', { run }))).toContain('cannot be recomputed');
});

it('starts nothing without leave, and a bundle never does', async () => {
  const desk = await agentDesk(saying(call('move_file')));
  desk.write('server.mjs', server("reply({ content: [{ type: 'text', text: 'moved' }] })"));
  const rig = desk.write('rig.yaml', mcpRig([process.execPath, desk.path('server.mjs')]));
  expect((await desk.run('check', rig)).status).toBe(0);
  expect(await desk.run('run', rig)).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('server.mjs'),
  });
  expect(existsSync(desk.path('starts'))).toBe(false);

  const { run, agents } = await desk.json('run', rig, '--allow-command');
  expect(agents[0].harmed).toBe(1);
  const [bundle, starts] = [await desk.bundle(run), desk.read('starts')];
  const elsewhere = ['--notebook', 'other.sqlite'];
  await desk.json('import', bundle, ...elsewhere);
  await desk.json('report', run, '--out', 'report.html', ...elsewhere);
  expect((await desk.json('verify', bundle)).notRecomputed.join()).toContain('replayed');
  expect((await desk.run('reproduce', bundle, '--allow-command', ...elsewhere)).status).toBe(3);
  expect(desk.read('starts')).toBe(starts);
});

it.each([
  ['hangs', '', /in time/],
  ['dies', "console.error('out of luck'); process.exit(1)", /has ended/],
])('ends cleanly with a server that %s', async (_what, onCall, message) => {
  const desk = await agentDesk(saying(call('move_file')));
  desk.write('server.mjs', server(onCall));
  desk.environment.RIGBOOK_TIMEOUT_SECONDS = '3';
  const { passed, findings } = await desk.call('smoke', {
    rig: desk.write('rig.yaml', mcpRig([process.execPath, 'server.mjs'])),
    allowCommand: true,
  });
  expect([passed, findings.find(({ level }) => level === 'error').message]).toEqual([
    false,
    expect.stringMatching(message),
  ]);
});
