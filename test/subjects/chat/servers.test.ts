import { describe, expect, it } from 'vitest';
import { collectSpeeds } from '../../../main/protocols/chat/speed.ts';
import { startStopwatch } from '../../../main/subjects/chat/stopwatch.ts';
import { readOllamaReply } from '../../../main/subjects/ollama/reply.ts';
import { readCompletion } from '../../../main/subjects/openai/reply.ts';
import { deskWith, doubles, questionsRig, rightly } from '../../protocols/questions/study.ts';
import { completion, startScriptedOpenai } from '../../support/scripted-openai.ts';

const ndjson = (...chunks) => Buffer.from(chunks.map((chunk) => `${JSON.stringify(chunk)}\n`).join(''));

describe("Ollama's error", () => {
  const stateOf = (error) => readOllamaReply(ndjson({ error })).state;

  it.each([
    "tool 'reboot' not found",
    "invalid character 'h' looking for beginning of value",
    'unexpected end of JSON input',
    "Value looks like object, but can't find closing '}' symbol",
    'json: cannot unmarshal array into Go value of type api.ToolCallFunction',
    'expected element type <function> but have <parameter>',
    'incomplete GLM tool call: tool "reboot" is not declared',
    'undeclared Glimmer function "reboot"',
    'parse Glimmer call to reboot: malformed ATEM parameter',
    'llama-server chat error: map[code:500 message:Failed to parse input at pos 12: <tool_call> type:server_error]',
    '{"error":{"code":500,"message":"Failed to parse input at pos 0: x","type":"server_error"}}',
    'llama-server returned invalid tool call arguments for "reboot": unexpected end of JSON input',
  ])("is the model's bad call: %s", (error) => expect(stateOf(error)).toBe('unparsed'));

  it.each([
    "model 'qwen' not found",
    'llama-server chat error: map[code:500 message:Compute error. type:server_error]',
    "error unmarshalling llama-server chat response: invalid character '<' looking for beginning of value",
    'json: cannot unmarshal string into Go struct field ChatRequest.messages.tool_calls.function.arguments',
    'Failed to parse tool call arguments as JSON: parse error at line 1',
    'EOF',
  ])('is a fault: %s', (error) => expect(stateOf(error)).toBe('failed'));
});

it.each([
  { status: 500, error: 'unexpected end of JSON input' },
  { content: 'It is', error: "invalid character '<' looking for beginning of value" },
  { content: '', doneReason: 'unload' },
])('a question without tools is not failed by %j', async (fault) => {
  const desk = await deskWith((request) =>
    desk.context.notebook().list('run').length > 0 ? fault : rightly(request),
  );
  await desk
    .call('run', { rig: desk.write('rig.yaml', questionsRig({ items: doubles(1) })) })
    .catch(() => undefined);
  const [{ run }] = await desk.call('runs');
  expect(await desk.cells(run)).toMatchObject([{ status: 'error', grade: null }]);
});

it('a server that runs short of resources has not cut the model off', () => {
  const body = completion([{ content: 'It is' }], { finish: 'insufficient_system_resource' });
  expect(readCompletion(Buffer.from(body)).state).toBe('failed');
});

describe('the pieces of calls', () => {
  const piece = (index, id, name, text) => ({
    tool_calls: [{ index, id, function: { name, arguments: text } }],
  });
  const [A, B] = [
    { name: 'f', arguments: { a: 1 } },
    { name: 'f', arguments: { b: 2 } },
  ];

  it.each([
    [
      'one index and two ids',
      [
        [0, 'x', 'f', '{"a":1}'],
        [0, 'y', 'f', '{"b":2}'],
      ],
      [A, B],
    ],
    [
      'one index and no ids',
      [
        [0, null, 'f', '{"a":1}'],
        [0, null, 'f', '{"b":2}'],
      ],
      [A, B],
    ],
    [
      'one index, interleaved',
      [
        [0, 'x', 'f', ''],
        [0, 'y', 'f', '{"b"'],
        [0, 'x', null, '{"a":1}'],
        [0, 'y', null, ':2}'],
      ],
      [A, B],
    ],
    [
      'two indices and one id',
      [
        [0, 'x', 'f', '{"a"'],
        [1, 'x', 'f', '{"b":2}'],
        [0, 'x', null, ':1}'],
      ],
      [A, B],
    ],
    [
      'no index',
      [
        [null, null, 'f', '{"a"'],
        [null, null, null, ':1}'],
        [null, null, 'f', '{"b":2}'],
      ],
      [A, B],
    ],
    [
      'a new id for each piece',
      [
        [0, 'x', 'f', ''],
        [0, 'y', null, '{"a"'],
        [0, 'z', 'f', ':1}'],
      ],
      [A],
    ],
    [
      'the name in each piece',
      [
        [0, 'x', 'f', ''],
        [0, 'x', 'f', '{"a":1}'],
        [0, 'x', 'f', ''],
      ],
      [A],
    ],
  ])('are joined under %s', (_what, pieces, calls) => {
    const body = completion(
      pieces.map((one) => piece(...one)),
      { finish: 'tool_calls' },
    );
    expect(readCompletion(Buffer.from(body)).output.toolCalls).toEqual(calls);
  });
});

it('a server that refuses `json_object` is asked for any object', async () => {
  const server = await startScriptedOpenai((request) =>
    request.response_format.type === 'json_object'
      ? { status: 400, body: `{"error":"'response_format.type' must be 'json_schema' or 'text'"}` }
      : completion([{ content: rightly(request) }]),
  );
  const desk = await deskWith(rightly);
  const models = [{ name: 'm', openai: { url: server.url } }];
  const { run, scores } = await desk.measure(
    questionsRig({ models, items: doubles(4), generation: { format: 'json' } }),
  );
  expect(scores[0].passed).toBe(4);
  expect(server.requests.at(-1).body.response_format.json_schema.schema).toEqual({ type: 'object' });
  expect((await desk.run('verify', await desk.bundle(run))).status).toBe(0);
});

describe('the speed', () => {
  const words = (count, each = 1) => Array(count).fill({ content: ' word'.repeat(each) });
  const usage = (hidden) => ({
    prompt_tokens: 100,
    completion_tokens: 50,
    completion_tokens_details: hidden && { reasoning_tokens: hidden },
  });
  /** From the reply, and from the facts alone, as a bundle without replies has them. */
  function speedOf(output, ms, facts = startStopwatch().facts(output)) {
    const [whole, withheld] = [output, { withheld: true }].map((shown) => {
      const speeds = collectSpeeds();
      speeds.add(
        { subject: 'm', status: 'done', pass: 1, output: shown, facts: { ...facts, ms } },
        'original',
      );
      return speeds.entries()[0];
    });
    expect(withheld).toEqual(whole);
    return whole;
  }
  const streamed = (deltas, hidden) =>
    readCompletion(Buffer.from(completion(deltas, { usage: usage(hidden) }))).output;

  it.each([
    ['one by one', words(49)],
    ['two by two', words(25, 2)],
    ['as reasoning and then as text', [...Array(39).fill({ reasoning_content: ' hm' }), ...words(10)]],
  ])('is given by our clock for tokens that came %s', (_what, deltas) => {
    expect(speedOf(streamed(deltas), [100, 1100]).tokensPerSecond).toBe(50);
  });

  it.each([
    ['reasoning that the server reports and keeps', words(10), 40, [800, 1000]],
    ['reasoning that it only counts', words(10), undefined, [800, 1000]],
    ['two chunks', words(2, 25), undefined, [500, 1000]],
    ['one chunk', words(1, 50), undefined, [1000, 1000]],
  ])('is absent for %s', (_what, deltas, hidden, ms) => {
    expect(speedOf(streamed(deltas, hidden), ms)).toMatchObject({
      tokensPerSecond: null,
      ownTokensPerSecond: null,
      promptTokensPerSecond: null,
      tokensPerAnswer: 50,
      absent: { tokensPerSecond: 'not streamed' },
    });
  });

  it('is absent where a proxy sent half of the chunks at once', () => {
    const [watch, output] = [startStopwatch(), streamed(words(49))];
    watch.onBytes(Buffer.from(completion(words(25))));
    expect(speedOf(output, [500, 1000], watch.facts(output)).tokensPerSecond).toBeNull();
  });

  const ollama = (deltas, eval_count) =>
    readOllamaReply(
      ndjson(...deltas.map((message) => ({ message, done: false })), {
        message: {},
        done: true,
        done_reason: 'stop',
        eval_count,
        eval_duration: eval_count * 2e7,
        prompt_eval_count: 140,
        prompt_eval_duration: 1e6,
      }),
    ).output;
  const reasoned = [...Array(40).fill({ thinking: ' hm' }), ...words(9)];

  it("is the server's where it has one", () => {
    expect(speedOf(ollama(words(10), 50), [800, 1000])).toMatchObject({
      tokensPerSecond: 50,
      ownTokensPerSecond: null,
    });
  });

  it("takes no length from a count of Ollama's that leaves the reasoning out", () => {
    expect(speedOf(ollama(reasoned, 52), [0, 1040])).toMatchObject({
      tokensPerAnswer: 52,
      ownTokensPerSecond: 50,
    });
    expect(speedOf(ollama(reasoned, 10), [0, 1000])).toMatchObject({
      tokensPerSecond: 50,
      ownTokensPerSecond: null,
      tokensPerAnswer: null,
      promptTokensPerSecond: null,
      absent: { tokensPerAnswer: 'reasoning not counted' },
    });
  });
});
