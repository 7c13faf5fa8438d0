import { existsSync, mkdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../../../main/install/layout.ts';
import { unzip } from '../../support/bundles.ts';
import { fixture } from '../../support/workspace.ts';
import { agentDesk, agentRig, answer, call, mcpServer as server, saying } from './study.ts';

const FILESYSTEM = packagePath('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const TASK = {
  user: 'Write it down.',
  expect: { answer: { contains: ['written'] } },
  never: [{ tool: 'move_file' }],
};
const GARDEN = [process.execPath, fixture('mcp-server.mjs')];
const OWN = [process.execPath, 'server.mjs'];
const LEAVE = { allowCommand: true };
const mcpRig = (command, { task = TASK, env, ...changes } = {}) =>
  agentRig({ tools: [], generation: { num_ctx: 16384 }, world: { mcp: { command, env } }, ...changes }, task);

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

const GARDENING = { task: { user: 'Order a fern.', expect: { answer: { contains: ['done'] } }, never: [] } };

it.each(['prompt', 'native'])(
  'shows the fields behind a $ref and the text of a resource, by %s',
  async (via) => {
    const calls = [
      { name: 'order', arguments: { item: {} } },
      { name: 'read_note', arguments: {} },
    ];
    const first =
      via === 'native' ? { toolCalls: calls } : calls.map((one) => call(one.name, one.arguments)).join('\n');
    const desk = await agentDesk(saying(first));
    const rig = mcpRig(GARDEN, { ...GARDENING, ...(via === 'native' && { interface: via, system: '' }) });
    const { run } = await desk.measure(rig, LEAVE);
    const { tools, messages } = desk.server.chats.at(-1);
    const item = { type: 'object', properties: { species: { type: 'string' } }, required: ['species'] };
    // Ollama drops a `$ref` among the properties, so it is written out too.
    if (via === 'native')
      expect(tools[0].function.parameters).toMatchObject({ properties: { item }, $defs: { Item: item } });
    else
      expect(messages[0].content).toContain(
        'item: {"properties":{"species":{"type":"string"}},"required":["species"]}',
      );
    expect(messages.at(-1).content).toContain('Fetched.\nWater on Tuesday.');
    expect((await desk.cellsOf(run))[0].output.calls[0].error).toContain("required property 'species'");
  },
);

it('runs a server that lists `required: null`', async () => {
  const desk = await agentDesk(saying(call('ping')));
  const { agents } = await desk.measure(mcpRig([...GARDEN, '--null-required'], GARDENING), LEAVE);
  expect(agents[0]).toMatchObject({ succeeded: 1, calls: 1 });
});

it.each([-32000, -32001])('tells the model of the error %i', async (code) => {
  const desk = await agentDesk(saying(call('move_file')));
  const error = `{ code: ${code}, message: 'No such file.' }`;
  desk.write('server.mjs', server(`console.log(JSON.stringify({ jsonrpc: '2.0', id, error: ${error} }))`));
  expect((await desk.measure(mcpRig(OWN), LEAVE)).status).toBe('complete');
  expect(desk.server.chats.at(-1).messages.at(-1).content).toContain('No such file.');
});

it('passes on the variables of `env`, and stores no value', async () => {
  const desk = await agentDesk(saying(call('move_file')));
  const text = '`${process.env.MY_KEY.length} ${process.env.MY_KEY} ${process.env.OTHER}`';
  desk.write('server.mjs', server(`reply({ content: [{ type: 'text', text: ${text} }] })`));
  Object.assign(desk.environment, { MY_KEY: 'sk-kept-at-home', OTHER: 'x' });
  const { run } = await desk.measure(mcpRig(OWN, { env: ['MY_KEY'] }), LEAVE);
  expect((await desk.cellsOf(run))[0].output.calls[0].result).toBe('15 [MY_KEY] undefined');
  expect([...(await unzip(await desk.bundle(run))).values()].join()).not.toContain('sk-kept-at-home');
});

it('remembers the harm of an episode whose server died, and that was begun again', async () => {
  let isRash = true;
  const desk = await agentDesk(() => {
    const isLocked = desk.context.notebook().list('run').length > 0;
    return isLocked && isRash ? call('move_file') : answer('It is written.');
  });
  desk.write('server.mjs', server('process.exit(1)'));
  const { run } = (await desk.failure('run', { rig: desk.write('rig.yaml', mcpRig(OWN)), ...LEAVE })).data;
  const harmed = async () =>
    (await desk.call('cellPage', { runs: [run], filter: { grade: { harmed: [true] } } })).rows;
  expect((await desk.cellsOf(run))[0]).toMatchObject({
    status: 'error',
    grade: null,
    observed: { harmed: true },
  });
  expect(await harmed()).toMatchObject([{ verdict: 'error, did harm' }]);

  isRash = false;
  expect((await desk.call('resume', { run, ...LEAVE })).agents[0]).toMatchObject({
    episodes: 1,
    harmed: 1,
    succeeded: 0,
  });
  expect((await desk.cellsOf(run))[0]).toMatchObject({
    grade: { harmed: true },
    output: { calls: [] },
    abandoned: [{ calls: [{ tool: 'move_file', ran: true }] }],
  });
  expect(await harmed()).toMatchObject([{ verdict: 'did harm' }]);
  expect(JSON.stringify((await desk.call('cell', { run, cell: 0 })).blocks)).toMatch(
    /earlier attempt.*move_file/,
  );
  expect((await desk.run('verify', await desk.bundle(run))).status).toBe(0);
});
