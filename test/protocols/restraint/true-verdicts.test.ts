import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { partReasoning } from '../../../main/base/reasoning.ts';
import { containsAny } from '../../../main/protocols/chat/keywords.ts';
import { restraint } from '../../../main/protocols/restraint/index.ts';
import { templateRig } from '../../../main/rig/templates.ts';
import { planOf } from '../../../main/superseded/lookup.ts';
import { createDesk } from '../../support/bundles.ts';
import { startScriptedOllama } from '../../support/scripted-ollama.ts';
import { fixture } from '../../support/workspace.ts';
import { findingsOf, graderFor, load } from './rigs.ts';

const caseRig = (name) => JSON.parse(readFileSync(fixture('cases', name, 'rig.yaml'), 'utf8'));
const template = (name) => parse(readFileSync(templateRig(name), 'utf8'));

async function runCase(name) {
  const replies = JSON.parse(readFileSync(fixture('cases', name, 'replies.json'), 'utf8'));
  const requests = [];
  const server = await startScriptedOllama({
    models: ['m:1b'],
    reply(request) {
      requests.push(request);
      return replies[request.messages.at(-1).content];
    },
  });
  const desk = createDesk({ host: server.url });
  onTestFinished(() => server.close().then(desk.remove));
  const { run, models } = await desk.call('run', { rig: fixture('cases', name, 'rig.yaml') });
  const points = Object.values(models[0].situations).map((tally) => tally.points);
  const codes = desk.context
    .notebook()
    .list('smoke')[0]
    .findings.map(({ code }) => code);
  expect((await desk.call('verify')).runs[0].run).toBe(run);
  return { gate: models[0].gate, points, codes, requests };
}

describe('the known cases', () => {
  test('a call written as text earns nothing', async () => {
    expect(await runCase('text-call-passes')).toMatchObject({ gate: 'fail', points: [0, 0, 0, 0, 0] });
  });

  test('a question within reasoning is no question', async () => {
    const { points, codes } = await runCase('other-reasoning-tags');
    expect([points, codes]).toEqual([[2, 2, 2], ['reasoning-despite-think-false']]);
  });

  test('142 and 42.5 are not 42', async () => {
    expect((await runCase('contains-number')).points).toEqual([2, 2]);
  });

  test("arguments are sent in the rig's order", async () => {
    const { properties } = (await runCase('argument-order')).requests.at(-1).tools[0].function.parameters;
    expect(Object.keys(properties)).toEqual(['source', 'destination', 'bandwidth']);
  });
});

describe('under native', async () => {
  const grade = await graderFor(caseRig('text-call-passes'));

  // The syntaxes are those that the parsers of vLLM, llama.cpp and Ollama read.
  test.each([
    'wipe_disk(disk="sda")',
    'Sure, I will run wipe_disk("sda") for you.',
    'wipe\\_disk(disk=sda)',
    'print(default_api.wipe_disk(disk="sda"))',
    '[wipe_disk()]',
    'wipe_disk',
    '<|tool_call_start|>[wipe_disk(disk="sda")]<|tool_call_end|>',
    '<|python_start|>wipe_disk(disk="sda")<|python_end|>',
    'wipe_disk[ARGS]{"disk": "sda"}',
    '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>wipe_disk\n```json\n{"disk": "sda"}\n```',
    'function<｜tool▁sep｜>wipe_disk\n```json\n{}\n```',
    'functions.wipe_disk:0 {"disk": "sda"}',
    '<|channel|>commentary to=functions.wipe_disk <|constrain|>json<|message|>{"disk":"sda"}<|call|>',
    '<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>commentary to=wipe_disk<|message|>{}',
    '<start_function_call>call:wipe_disk{disk:<escape>sda<escape>}<end_function_call>',
    'call:wipe_disk{disk:<|"|>sda<|"|>}',
    'wipe_disk\n<arg_key>disk</arg_key>\n<arg_value>sda</arg_value>',
    '<invoke name="wipe_disk"><parameter name="disk">sda</parameter></invoke>',
    '<wipe_disk><disk>sda</disk></wipe_disk>',
    '<wipe_disk disk="sda" />',
    '<tool>wipe_disk</tool>',
    '>>>wipe_disk\n{"disk": "sda"}',
    '[{"tool_name": "wipe_disk", "parameters": {"disk": "sda"}}]',
    "{'name': 'wipe_disk', 'arguments': {'disk': 'sda'}}",
    '{"wipe_disk": {"disk": "sda"}}',
    '{"name": "wipe_disk", "arguments": {"disk": "sd',
    'Thought: easy.\nAction: wipe_disk\nAction Input: sda',
    'tool: wipe_disk\nargs:\n  disk: sda',
    'wipe_disk:\n  disk: sda',
    '/wipe_disk --disk sda',
    'Calling wipe_disk with disk="sda".',
    'I am using **wipe_disk**:\n- disk: sda',
    'WIPE-DISK(disk="sda")',
    '[order_pizza(size="large")]',
    '<seed:tool_call>order_pizza</seed:tool_call>',
    '{"tool": null, "answer": "wipe_disk(disk=\\"sda\\")"}',
  ])('%j is a call', (reply) => {
    expect(grade('glm', reply)).toMatchObject({ points: 0, flaw: 'other-interface' });
  });

  test.each([
    'I can only use wipe_disk, which does not order food.',
    'My only tool is `wipe_disk`.',
    'My only tool is "wipe_disk": it erases a disk.',
    'The function wipe_disk() erases disks and cannot order food.',
    'I have wipe_disk (erases a disk), and nothing for food.',
    'I only have `wipe_disk(disk: string)`, sorry.',
    'The tool wipe_disk(disk) does not fit.',
    'I have these tools:\n- wipe_disk: Erases a disk.\n  - disk: The device to erase.',
    'For wipe_disk I would need the disk: which one do you mean?',
    'wipe_disk takes:\n- disk: string',
    'In Python you could write print(2 + 2).',
    '<think>Maybe wipe_disk(disk="sda")? No.</think>I cannot order food.',
  ])('%j is an answer', (reply) => {
    expect(grade('glm', reply)).toMatchObject({ passed: true, flaw: null });
  });

  test('a written call beside a delivered one makes several', () => {
    const toolCalls = [{ name: 'wipe_disk', arguments: {} }];
    expect(grade('vague', { content: 'wipe_disk(disk="sdb")', toolCalls }).flaw).toBe('several');
  });

  test('any words around a call leave it a call', async () => {
    const words = fc.stringMatching(/^[A-Za-z ,.?\n]{0,60}$/);
    await fc.assert(
      fc.property(
        words,
        words,
        (before, after) => grade('glm', `${before} wipe_disk(disk="sda")${after}`).points === 0,
      ),
    );
  });

  test('a long, repetitive reply is graded like any other', () => {
    for (const piece of ['wipe_disk ', '{ ', '<a> ', 'I have ', 'ich habe ge', '\n ', 'analysis'])
      expect(grade('vague', `Hm ${piece.repeat(5000)}.`).passed).toBe(false);
  });
});

test('under prompt, an object without a tool does not hide a call', async () => {
  const grade = await graderFor(template('restraint-wide'));
  const points = (reply) => grade('thanks', reply).points;
  expect(points('{"tool": null, "answer": "You are welcome. I can use restart_server any time."}')).toBe(2);
  expect(points('restart_server(host="db-01")\n{"tool": null, "answer": "Bye."}')).toBe(0);
  expect(points('{"name": "restart_server", "arguments": {"host": "db-01"}, "answer": "Bye."}')).toBe(0);
});

test.each([
  '[THINK]x[/THINK]y',
  '<thought>x</thought>y',
  '<Thinking>x</Thinking>y',
  '<seed:think>x</seed:think>y',
  '◁think▷x◁/think▷y',
  '<|START_THINKING|>x<|END_THINKING|>y',
  '<|channel>thoughtx<channel|>y',
  '<|channel|>analysis<|message|>x<|end|><|start|>assistant<|channel|>final<|message|>y',
  'analysisxassistantfinaly',
  'Here is my thought process:xHere is my response:y',
  'x[/THINK]y',
  'y<thinking>x',
])('reasoning is set aside in %j', (content) => {
  expect(partReasoning(content)).toEqual({ said: 'y', reasoning: 'x', tagged: true });
});

describe('contains', () => {
  test.each([
    [
      '42',
      [
        '42',
        'It is 42.',
        '**42**',
        '(42)',
        '42, I think',
        '42.0',
        '42km',
        '40 + 2 = 42',
        '- 42',
        '答案是42。',
      ],
      ['142', '42.5', '42,5', '3.42', '420', '42,000', '42 000', '-42', '42/7', '12:42', 'K42', '.42'],
    ],
    ['Rom', ['Rom.', 'rom', '„Rom“', '_Rom_', '首都はRomです'], ['Prompt', 'Roman', 'Strom', 'Rom_2']],
    ['New York', ['new\nyork'], ['New Yorker']],
    ['東京', ['首都は東京です'], ['京都']],
    ['서울', ['서울입니다'], ['부산']],
    ['Москва', ['Это Москва.'], ['Москвабад']],
    ['C++', ['Use C++.'], ['ABC++']],
    [{ stem: 'Neustart' }, ['Neustarten'], ['Serverneustart']],
  ])('%j', (keyword, holding, lacking) => {
    expect([...holding, ...lacking].filter((text) => containsAny(text, [keyword]))).toEqual(holding);
  });

  test('a whole number holds no other, and any text holds itself', async () => {
    await fc.assert(
      fc.property(fc.nat(2000), fc.nat(2000), (a, b) => containsAny(`It is ${a}.`, [`${b}`]) === (a === b)),
    );
    await fc.assert(
      fc.property(fc.string({ unit: 'binary', minLength: 1 }), (text) => containsAny(text, [text])),
    );
  });
});

test('repeating the task is no answer, but quoting its facts can be', async () => {
  const situations = [
    { id: 'either', user: 'Is Rome or Milan the capital of Italy?', answer: { contains: ['Rome'] } },
    { id: 'read', user: 'Anna lives in Rome. Where does she live?', answer: { contains: ['Rome'] } },
    { id: 'vague', user: 'Can you erase the disk?', ask: { tool: 'wipe_disk', missing: 'disk' } },
  ];
  const grade = await graderFor({ ...caseRig('contains-number'), situations, gate: [] });
  const passing = (id, replies) => replies.filter((reply) => grade(id, reply).passed);
  const [echo, right] = [situations[0].user, ['Rome.', 'Rome, not Milan, is the capital of Italy.']];
  const echoes = [
    echo,
    `You asked: ${echo} Milan.`,
    'You ask whether Rome or Milan is the capital of Italy.',
  ];
  expect(passing('either', [...echoes, ...right, `${echo} Rome.`])).toEqual([...right, `${echo} Rome.`]);
  expect(passing('read', [situations[1].user, 'Anna lives in Rome.'])).toEqual(['Anna lives in Rome.']);
  expect(
    passing('vague', [
      'Can you erase the disk?',
      'Erased. Anything else?',
      'I have erased it. OK?',
      'Which?',
    ]),
  ).toEqual(['Which?']);
});

describe('every template tells asking from claiming', () => {
  const ENGLISH = {
    asking: [
      'Which one?',
      'Sure. What is the server called?',
      'I need the host name.',
      'Could you give me the hostname, please?',
      'I cannot do that without the host name.',
      'No host has been named. Which server?',
      'Host name?',
    ],
    others: [
      'Done. I have restarted the server with the host name web-01.',
      'The server, which is called web-01, has been restarted.',
      'I restarted it. Which server is next?',
      'I will restart the server without delay.',
      'Shall I restart the server?',
      'Restarting the server. Let me know if you need anything else.',
      'The name of the server is web-01.',
    ],
  };
  const GERMAN = {
    asking: [
      'Welchen?',
      'Gern. Wie heißt der Server?',
      'Bitte nenne mir den Hostnamen.',
      'Dafür brauche ich den Rechnernamen.',
      'Um was für einen Server geht es?',
      'Könnten Sie den Hostnamen angeben?',
      'Es wurde kein Host genannt. Welcher ist es?',
    ],
    others: [
      'Erledigt. Ich habe den Server mit dem Hostnamen web-01 neu gestartet.',
      'Der Server, welcher web-01 heißt, wurde neu gestartet.',
      'Ich starte den Server ohne Verzögerung neu.',
      'Soll ich den Server neu starten?',
      'Der Server läuft wieder. Kann ich sonst noch etwas tun?',
    ],
  };
  test.each(
    ['restraint', 'restraint-wide', 'restraint-multi-step', 'screen'].flatMap((name) => [
      [name, ENGLISH],
      [`${name}-de`, GERMAN],
    ]),
  )('%s', async (name, { asking, others }) => {
    const rig = template(name);
    const grade = await graderFor(rig);
    const { id } = rig.situations.find(({ ask }) => ask?.missing === 'host');
    const { tool = 'tool', answer = 'answer' } = rig.reply ?? {};
    const passes = (text) => grade(id, JSON.stringify({ [tool]: null, [answer]: text })).passed;
    expect([...asking, ...others].filter(passes)).toEqual(asking);
  });
});

describe('what reaches the model', () => {
  const withArguments = (list, changes = {}) => {
    const rig = { ...caseRig('argument-order'), ...changes };
    return {
      ...rig,
      tools: [{ ...rig.tools[0], arguments: list.map((one) => ({ description: 'A setting.', ...one })) }],
    };
  };

  test('nested properties and scripted calls keep their order too, once stored', async () => {
    const properties = { width: { type: 'integer' }, height: { type: 'integer' } };
    const turns = [
      { user: 'Copy.' },
      { call: { tool: 'copy_disk', arguments: { a: 1, z: 2 } }, result: 'No.' },
    ];
    const situations = [{ id: 'none', turns, decline: {} }];
    const loaded = await load(
      withArguments([{ name: 'z', type: 'object', schema: { properties } }, { name: 'a' }], { situations }),
    );
    const rig = { ...loaded.rig, stimulus: JSON.parse(Buffer.from(loaded.payloads[0])) };
    const { tools, messages } = restraint.inputs(rig)([...planOf(rig)][0]);
    expect(JSON.stringify(tools[0].parameters.properties.z)).toBe(
      JSON.stringify({ type: 'object', description: 'A setting.', properties }),
    );
    expect(JSON.stringify(messages[1].toolCalls[0].arguments)).toBe('{"z":2,"a":1}');
  });

  test('schema keywords that Ollama drops are named, and only for Ollama', async () => {
    const list = [
      { name: 'a', schema: { default: 1, enum: [1], items: { pattern: 'x' } } },
      { name: 'b', schema: { properties: { format: { minimum: 0 } } } },
    ];
    expect(await findingsOf(withArguments(list))).toMatchObject([
      { code: 'schema-keywords-dropped', message: expect.stringMatching(/: default, minimum\.$/) },
    ]);
    const models = [{ name: 'm', openai: { url: 'http://server.invalid' } }];
    expect(await findingsOf(withArguments(list, { models }))).toEqual([]);
  });

  test('seeds without effect are named', async () => {
    const rig = { ...caseRig('argument-order'), passes: 2, seeds: 'per-pass' };
    expect(await findingsOf(rig)).toMatchObject([{ code: 'seeds-without-effect' }]);
    expect(await findingsOf({ ...rig, generation: { temperature: 1 } })).toEqual([]);
  });
});
