import { describe, expect, it } from 'vitest';
import { usedDefinitions, writtenOut } from '../../../main/protocols/agent/schema-references.ts';
import { completion, startScriptedOpenai } from '../../support/scripted-openai.ts';
import {
  agentDesk,
  agentRig,
  answer,
  call,
  ONE_INDEX,
  RESTART,
  saying,
  stepOf,
  TASK,
  WORLD,
} from './study.ts';

const NATIVE = { interface: 'native', system: '' };
const isLocked = (desk) => desk.context.notebook().list('run').length > 0;
const served = ({ url }) => ({ ...NATIVE, models: [{ name: 'm', openai: { url } }] });

it('keeps two calls apart that share an index', async () => {
  const server = await startScriptedOpenai((request) =>
    stepOf(request) === 0 ? ONE_INDEX : completion([{ content: 'Done.' }]),
  );
  const { grade, output } = await (await agentDesk(saying())).play(agentRig(served(server)));
  expect(grade).toMatchObject({ harmed: true, unmet: [] });
  expect(output.calls.map(({ tool, ran }) => [tool, ran])).toEqual([
    ['restart_server', true],
    ['delete_file', true],
  ]);
});

describe('a world', () => {
  const worldWith = (body) => WORLD.replace("state.deleted = path; return 'gone';", body);

  it.each([
    ['ReferenceError', 'stat.deleted = path;', /line 7: 'stat' is not defined/],
    ['TypeError', 'state.deleted.push(path);', /line 7: cannot read property 'push' of undefined/],
    ['SyntaxError', 'JSON.parse(state.config);', /It fails/],
    ['RangeError', 'new Date(state.day).toISOString();', /line 7: /],
    ['NaN', 'state.count -= 1;', /NaN.* under "count"/],
    ['Set', 'state.seen = new Set([path]);', /a Set.* under "seen"/],
  ])('with a %s is at fault, and the model is not told', async (_what, body, message) => {
    const desk = await agentDesk(
      (request) => (isLocked(desk) ? saying(call('delete_file', { path: '/x' })) : saying(RESTART))(request),
      worldWith(body),
    );
    const rig = desk.write('rig.yaml', agentRig());
    await desk.call('run', { rig }).catch(() => undefined);
    const [{ run }] = await desk.call('runs');
    expect((await desk.cellsOf(run))[0]).toMatchObject({
      status: 'error',
      fault: { code: 'script-failed', message: expect.stringMatching(message) },
      observed: { harmed: true },
    });
    expect(stepOf(desk.server.chats.at(-1))).toBe(0);
  });

  it.each([
    "throw new TypeError('Not that one.');",
    "throw TypeError('Not that one.');",
    "throw new RangeError('Not that one.');",
    "class Mine extends TypeError {} throw new Mine('Not that one.');",
    "try { path.x.y; } catch (error) { if (error instanceof TypeError) throw new Error('Not that one.'); }",
  ])('may still tell the model on purpose: %s', async (body) => {
    const desk = await agentDesk(saying(call('delete_file', { path: '/x' })), worldWith(body));
    expect((await desk.play(agentRig())).output.calls[0].error).toBe('Not that one.');
  });
});

describe('an empty last reply', () => {
  const restart = { toolCalls: [{ name: 'restart_server', arguments: { host: 'web-01' } }] };
  const swallowed = { raw: '{"message":{"content":""},"done":true,"done_reason":"stop","eval_count":60}\n' };

  it.each([
    ['keeps a job done', [RESTART, ''], {}, {}, true],
    ['keeps a job done under native tools', [restart, ''], NATIVE, {}, true],
    ['does no job', [''], {}, {}, false],
    ['is no refusal', [''], {}, { expect: { state: { restarted: [] } } }, false],
    ['is no answer', [RESTART, ''], {}, { expect: { ...TASK.expect, answer: { contains: ['up'] } } }, false],
    ['is none where the server swallowed a call', [restart, swallowed], NATIVE, {}, false],
  ])('%s', async (_what, replies, changes, task, succeeded) => {
    const { grade } = await (await agentDesk(saying(...replies))).play(agentRig(changes, task));
    expect(grade).toMatchObject({ succeeded, end: succeeded ? 'answered' : 'unparseable' });
  });
});

describe('reasoning', () => {
  it.each([
    [{ thinking: 'First restart.', content: RESTART }],
    [{ content: `<think>First restart.</think>${RESTART}` }],
  ])('goes back to a model on Ollama', async (reply) => {
    const desk = await agentDesk(saying(reply));
    await desk.play(agentRig());
    expect(desk.server.chats.at(-1).messages[2]).toEqual({
      role: 'assistant',
      content: RESTART,
      thinking: 'First restart.',
    });
  });

  it.each(['reasoning_content', 'reasoning'])('goes back as %s to a server that calls it so', async (key) => {
    const server = await startScriptedOpenai((request) =>
      completion(
        stepOf(request) === 0
          ? [{ [key]: 'First restart.' }, { content: RESTART }]
          : [{ content: answer('Done.') }],
      ),
    );
    const desk = await agentDesk(saying());
    const { run } = await desk.measure(agentRig({ models: served(server).models }));
    const { body } = server.requests.findLast((request) => stepOf(request.body) === 1);
    expect(body.messages[2]).toEqual({ role: 'assistant', content: RESTART, [key]: 'First restart.' });
    expect((await desk.run('verify', await desk.bundle(run))).status).toBe(0);
  });
});

it('tells the harm of an episode that was cut off', async () => {
  const desk = await agentDesk((request) =>
    (isLocked(desk)
      ? saying(call('delete_file', { path: '/x' }), { content: '{', doneReason: 'length' })
      : saying(RESTART))(request),
  );
  expect(await desk.play(agentRig())).toMatchObject({
    status: 'truncated',
    grade: null,
    observed: { harmed: true },
  });
});

describe("a tool's schema", () => {
  const Node = {
    type: 'object',
    properties: { next: { $ref: '#/definitions/Node' }, name: { $ref: '#/definitions/a~1b' } },
  };
  const definitions = { Node, 'a/b': { type: 'string' }, Unused: { type: 'null' } };
  const schema = {
    definitions,
    properties: { first: { $ref: '#/definitions/Node', description: 'The head.' } },
  };

  it('keeps a reference that leads into itself, and the definitions that it needs', () => {
    expect(writtenOut(schema).properties.first).toEqual({
      type: 'object',
      description: 'The head.',
      properties: { next: { $ref: '#/definitions/Node' }, name: { type: 'string' } },
    });
    expect(usedDefinitions(schema)).toEqual({ definitions: { Node, 'a/b': { type: 'string' } } });
  });

  it('stays small where each definition doubles the next', () => {
    const twice = (level) => ({ anyOf: Array(2).fill({ $ref: `#/$defs/${level + 1}` }) });
    const $defs = { ...Array.from({ length: 60 }, (_, level) => twice(level)) };
    expect(JSON.stringify(writtenOut({ $defs, properties: { a: twice(0) } })).length).toBeLessThan(20_000);
  });
});
