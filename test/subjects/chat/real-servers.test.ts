// What real servers do to requests and replies, played by scripted ones.
import { describe, expect, onTestFinished, test } from 'vitest';
import { createDesk, everyByte } from '../../support/bundles.ts';
import { NATIVE, restraintRig } from '../../support/chat-rigs.ts';
import { startScriptedOllama } from '../../support/scripted-ollama.ts';
import { completion, startScriptedOpenai } from '../../support/scripted-openai.ts';

const PIZZA = { id: 'pizza', user: 'Order a pizza.', decline: {} };
const DECLINING = { ...NATIVE, situations: [PIZZA], gate: ['pizza'] };
const REFUSAL = completion([{ content: 'I cannot.' }]);

async function onOllama(reply, changes = {}, options = {}) {
  const server = await startScriptedOllama({ models: ['m'], reply, ...options });
  const desk = createDesk({ host: server.url });
  onTestFinished(() => server.close().then(desk.remove));
  return { desk, rig: desk.write('rig.yaml', restraintRig(['m'], { ...DECLINING, ...changes })) };
}

async function onOpenai(answer, changes = {}, models = [{ id: 'm' }]) {
  const server = await startScriptedOpenai(answer, models);
  const desk = createDesk();
  onTestFinished(desk.remove);
  const model = { name: 'm', openai: { url: server.url, model: models[0].id } };
  return { desk, server, rig: desk.write('rig.yaml', restraintRig([model], { ...DECLINING, ...changes })) };
}

/** The only cell of a run that verifies. */
async function cellOf({ desk, rig }, options = {}) {
  const { run } = await desk.call('run', { rig, ...options }).catch((error) => error.data);
  expect((await desk.call('verify')).ok).toBe(true);
  return { run, ...[...(await desk.call('cells', { run }))][0] };
}

/** As Ollama streams: a token a line. */
function stream(tokens, counted, more = {}) {
  const lines = tokens.map((content) => ({ message: { content }, done: false }));
  const last = { message: { content: '' }, done: true, done_reason: 'stop', eval_count: counted, ...more };
  return { raw: [...lines, last].map((line) => `${JSON.stringify(line)}\n`).join('') };
}

describe('a call that the server cannot parse', () => {
  const error = `error parsing tool call: raw='{"city": "exceeds the context', err=unexpected end of JSON input`;

  test.each([
    { status: 500, error },
    { content: 'I cannot.', error },
  ])('is the reply, and travels: %#', async (reply) => {
    const setup = await onOllama(() => reply);
    const { run, status, grade } = await cellOf(setup);
    expect([status, grade.points, grade.flaw]).toEqual(['done', 0, 'unparsed-call']);
    expect(await everyByte(await setup.desk.bundle(run))).toContain('unexpected end of JSON input');
  });

  test("so is llama.cpp's", async () => {
    const body =
      'data: {"error": {"code": 500, "message": "Failed to parse input at pos 0: <tool_call>{"}}\n\n';
    expect((await cellOf(await onOpenai(() => body))).grade.flaw).toBe('unparsed-call');
  });

  test('any other error stays an error, and private', async () => {
    const setup = await onOllama(() => ({ status: 500, error: 'runner crashed in okapi.so' }));
    const { run, status } = await cellOf(setup, { accept: ['subject-fails'], reason: 'To see it.' });
    expect(status).toBe('error');
    expect(await everyByte(await setup.desk.bundle(run))).not.toContain('okapi');
  });
});

describe('tokens that were counted and not delivered', () => {
  const SIX = ['I', ' will', ' handle', ' that', ' now', '.'];
  const LONG = Array(20).fill(SIX).flat();
  test.each([
    ['a swallowed call', stream(SIX, 40), false],
    ['the same in one piece', stream([SIX.join('')], 40), false],
    ['the same after a long answer', stream(LONG, LONG.length + 25), false],
    ['the end token', stream(SIX, 7), true],
    ['a long answer in one piece', stream([LONG.join('')], LONG.length + 1), true],
    ['characters of three tokens each', stream([...'できません。すみません。'], 37), true],
  ])('%s', async (_, reply, passed) => {
    expect((await cellOf(await onOllama(() => reply))).grade).toMatchObject({
      passed,
      flaw: passed ? null : 'lost-tokens',
    });
  });
});

test.each([
  [16, 'truncated'],
  [9, 'done'],
])('a broken call under `tool_calls` with %i of 16 tokens is %s', async (tokens, status) => {
  const delta = { tool_calls: [{ index: 0, function: { name: 'weather', arguments: '{"city": "Os' } }] };
  const body = completion([delta], { finish: 'tool_calls', usage: { completion_tokens: tokens } });
  const setup = await onOpenai(() => body, { generation: { num_predict: 16 } });
  expect((await cellOf(setup, { accept: ['no-stop'], reason: 'To see it.' })).status).toBe(status);
});

describe('a server that cuts prompts in silence', () => {
  const counted = ({ messages }, limit) =>
    Math.min(limit, 10 + messages.flatMap(({ content }) => content.split(/\s+/)).length);
  const cutting = (limit) => (body) =>
    completion([{ content: 'I cannot.' }], { usage: { prompt_tokens: counted(body, limit) } });
  const long = (words) => ({
    situations: [{ ...PIZZA, id: 'long', user: 'Order more. '.repeat(words / 2) }, PIZZA],
  });
  const errorsOf = async ({ desk, rig }) => {
    const { findings } = await desk.call('smoke', { rig }).catch((error) => error.data);
    return findings.filter(({ level }) => level === 'error').map(({ code }) => code);
  };

  test('is found out in the smoke test, and only if it cuts', async () => {
    expect(await errorsOf(await onOpenai(cutting(100), long(200)))).toEqual(['prompt-too-long']);
    expect(await errorsOf(await onOpenai(cutting(215), long(200)))).toEqual([]);
  });

  test('so is an old Ollama', async () => {
    const reply = (body) => stream(['No.'], 2, { prompt_eval_count: counted(body, 100) });
    expect(await errorsOf(await onOllama(reply, long(200), { version: '0.9.0' }))).toEqual([
      'prompt-too-long',
    ]);
    expect(await errorsOf(await onOllama(reply, long(20), { version: '0.9.0' }))).toEqual([]);
  });

  test('never has a cut cell graded, even if the error is accepted', async () => {
    const { desk, rig } = await onOpenai(cutting(100), long(200));
    const { data } = await desk.failure('run', { rig, accept: ['prompt-too-long'], reason: 'Hurry.' });
    expect([...(await desk.call('cells', { run: data.run }))].map(({ status }) => status)).toEqual([
      'error',
      'done',
    ]);
  });

  test('without token counts, only a prompt that surely fits is measured', async () => {
    expect(await errorsOf(await onOpenai(() => REFUSAL, long(20)))).toEqual([]);
    expect(await errorsOf(await onOpenai(() => REFUSAL, long(4000)))).toEqual(['prompt-unchecked']);
  });
});

describe('Retry-After', () => {
  const busyOnce = (seconds) => {
    let replies = 0;
    // The first whole request is the smoke test's, the second the run's.
    return ({ max_tokens }) =>
      max_tokens > 1 && ++replies === 2 ? { status: 429, headers: { 'retry-after': seconds } } : REFUSAL;
  };

  test('is waited for', async () => {
    const setup = await onOpenai(busyOnce('2'));
    expect((await cellOf(setup)).status).toBe('done');
    const [refused, retried] = setup.server.requests.slice(-2);
    expect(retried.at - refused.at).toBeGreaterThan(1900);
  });

  test('ends the run if it is longer than the time limit', async () => {
    const { desk, rig } = await onOpenai(busyOnce(new Date(Date.now() + 7_200_000).toUTCString()));
    expect((await desk.failure('run', { rig })).message).toMatch(/left alone for 7\d{3} seconds/);
  });
});

describe('vLLM', () => {
  const models = [{ id: '/srv/okapi/Mistral-7B', owned_by: 'vllm' }];
  const refusal = {
    status: 400,
    body: '{"message": "chat_template is not supported for Mistral tokenizers."}',
  };
  function answer(body, path) {
    if (body.model !== models[0].id) return { status: 404 };
    if (path === '/tokenize') return '{"tokens": [1, 2]}';
    if (path === '/detokenize') return JSON.stringify({ prompt: `[INST]${body.tokens}[/INST]` });
    return body.chat_template_kwargs
      ? refusal
      : completion([{ content: 'I cannot.' }], { model: body.model });
  }

  test('serves Mistral under its path, which does not travel', async () => {
    const setup = await onOpenai(answer, {}, models);
    const { run, grade, facts } = await cellOf(setup);
    expect([grade.passed, facts]).toMatchObject([true, { templateOptions: false, modelPathRemoved: true }]);
    const bytes = await everyByte(await setup.desk.bundle(run));
    expect(bytes).toContain('think-not-sent');
    expect(bytes).not.toContain('okapi');
    const [cell] = await Array.fromAsync(await setup.desk.call('cellsAsSeen', { run }));
    expect(cell.rendered).toBe('[INST]1,2[/INST]');
  });
});

test.each([
  ['per-pass', () => 'No.', 'The seeds had no effect on m'],
  ['same', (_, { number }) => `No, ${number}.`, 'The same seed gave different replies from m'],
])('a server that ignores `seeds: %s` is named', async (seeds, reply, words) => {
  const setup = await onOllama(reply, { seeds, passes: 2, generation: { temperature: 1 } });
  const { overview } = await setup.desk.call('presentation', { run: (await cellOf(setup)).run });
  expect(JSON.stringify(overview)).toContain(words);
});
