import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { grader } from '../../main/protocols/questions/grade.ts';
import { loadRigFile } from '../../main/rig/load.ts';
import { RULES } from '../../main/subjects/rules.ts';
import { deskWith } from '../protocols/questions/study.ts';

const CAPITALS = { France: 'It is Paris.', Italy: 'rome', Spain: 'Madrid, or Toledo' };
const answer = ({ model, messages }) =>
  model === 'judge' ? 'yes' : CAPITALS[/France|Italy|Spain/.exec(messages.at(-1).content)[0]];

const caseFile = (name) =>
  readFileSync(fileURLToPath(new URL(`../fixtures/promptfoo/${name}`, import.meta.url)), 'utf8');
const caseFiles = (...names) => Object.fromEntries(names.map((name) => [name, caseFile(name)]));
const configOf = (changes) =>
  JSON.stringify({ prompts: ['{{q}}'], providers: ['ollama:chat:a'], ...changes });

/** Converts without running. `lost` gives the places of one kind of loss. */
async function written(config, files = {}, { reply = answer, flags = [] } = {}) {
  const desk = await deskWith(reply);
  for (const [name, text] of Object.entries(files)) desk.write(name, text);
  const { rig, notCarried } = await desk.json(
    'new',
    '--from',
    desk.write('promptfooconfig.yaml', config),
    'study',
    ...flags,
  );
  const lost = (kind) => notCarried.filter(({ loss }) => loss === kind).map(({ at }) => at);
  return { desk, rig, notCarried, lost, source: parse(desk.read('study/rig.yaml')) };
}

async function converted(...given) {
  const { desk, rig, notCarried, ...rest } = await written(...given);
  const { run, ...results } = await desk.call('run', { rig });
  return {
    ...rest,
    desk,
    notCarried,
    results,
    asked: desk.server.chats.map(({ messages }) => messages.at(-1)?.content),
    left: notCarried.map(({ at }) => at),
    passed: (await desk.cells(run)).map(({ grade }) => grade.passed),
  };
}

it('carries over prompts, providers and assertions with their meaning, and lists the rest', async () => {
  const { desk, results, left, passed } = await converted(
    `
description: Capitals
prompts: ['Capital of {{country}}?', file://chat.json, file://make.py:prompt]
providers:
  - { id: 'ollama:chat:a', config: { temperature: 0, num_predict: 64, mirostat: 1 } }
  - anthropic:messages:claude
  - { id: 'openai:chat:gpt', config: { apiKey: sk-secret } }
defaultTest:
  assert:
    - { type: llm-rubric, value: 'Is about {{country}}', provider: { id: 'ollama:chat:judge', config: { temperature: 0 } } }
    - { type: cost, threshold: 100 }
tests:
  - { vars: { country: France }, assert: [{ type: contains, value: Paris }] }
  - { vars: { country: Italy }, assert: [{ type: contains, value: Rome }, { type: similar, value: Rome }] }
  - { vars: { country: Spain }, assert: [{ type: contains, value: Madrid }, { type: not-icontains, value: toledo }] }
outputPath: out.json
`,
    {
      'chat.json':
        '[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "{{ country }}?"}]',
    },
  );
  expect(passed).toEqual([true, false, false, true, false, false]);
  expect(results.effects).toHaveLength(1);
  expect(left).toEqual(
    expect.arrayContaining([
      'outputPath',
      'prompts[2]',
      'providers[0].config.mirostat',
      'providers[1]',
      'providers[2]',
      'defaultTest.assert[1]',
      'tests[1].assert[1]',
    ]),
  );
  expect(desk.read('study/rig.yaml')).not.toContain('sk-secret');
  expect(desk.server.chats.findLast(({ model }) => model === 'a')).toMatchObject({
    options: { num_predict: 64 },
    messages: [{ content: 'Be brief.' }, { content: 'Spain?' }],
  });
});

it('reads tests from a table, and leaves out one that could no longer fail', async () => {
  const { left, passed } = await converted(
    'prompts: "{{country}}?"\nproviders: [ollama:chat:a]\ntests: file://tests.csv\n',
    {
      'tests.csv':
        'country,__expected\nFrance,Paris\nItaly,icontains: Rome\nSpain,"contains-all: Madrid, Toledo"\nSpain,python: True\n',
    },
  );
  expect(passed).toEqual([false, true, true]);
  expect(left).toContain('tests.csv[3]');
});

// The verdicts are those of promptfoo 0.120.26's `runAssertions`.
it("gives promptfoo's verdict on each recorded reply", async () => {
  const recorded = caseFile('verdicts.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const cases = recorded.flatMap(({ test, passes, fails }) =>
    [...passes, ...fails].map((reply) => ({ test, reply, passed: passes.includes(reply) })),
  );
  const { desk, rig, lost } = await written(
    configOf({
      prompts: ['Name {{plant}}.'],
      defaultTest: { vars: { plant: 'fern', task: 'sow', id: 7 } },
      tests: cases.map(({ test }) => test),
    }),
    caseFiles('common.cjs', 'modern.mjs', 'named.mjs'),
  );
  expect([...lost('assertion'), ...lost('test')]).toEqual([]);
  const loaded = await loadRigFile(rig, {});
  const grade = grader(loaded.rig, loaded.materials, RULES);
  expect(
    cases.map(({ test, reply }, position) => ({
      test,
      reply,
      passed: grade({ position }, { content: reply }).passed,
    })),
  ).toEqual(cases);
  // A variable called `task` would otherwise make all rows one task.
  expect(JSON.parse(desk.read('study/tests.jsonl').split('\n')[0])).toMatchObject({
    id: 'test-1',
    var_task: 'sow',
  });
});

it('does not lower the token limit', async () => {
  const server = { apiBaseUrl: 'http://server.invalid/v1' };
  const { source, notCarried, lost } = await written(
    configOf({
      providers: [
        'ollama:chat:a',
        { id: 'ollama:chat:b', config: { num_predict: -1, num_ctx: 16000, max_tokens: 20 } },
        { id: 'openai:chat:c', config: server },
        { id: 'openai:chat:d', config: { ...server, max_tokens: 3000 } },
      ],
      tests: [{ vars: { q: 'Why?' } }],
    }),
  );
  expect(source.models.map(({ generation }) => generation.num_predict)).toEqual([4096, 16000, 1024, 3000]);
  expect(notCarried).toContainEqual({
    at: 'providers[0]',
    loss: 'changed',
    why: expect.stringContaining('no token limit'),
  });
  expect(lost('setting')).toEqual(['providers[1].config.max_tokens']);
});

it("fills variables within variables, and drops a variable's last newline", async () => {
  const { asked, passed, source } = await converted(
    configOf({
      prompts: ['<{{q}}>'],
      tests: [
        {
          vars: { q: 'Capital of {{land}}?\n', land: '{{name}}', name: 'Italy', city: 'rome\n' },
          assert: [{ type: 'equals', value: '{{city}}' }],
        },
      ],
    }),
  );
  expect(asked).toContain('<Capital of Italy?>');
  expect(source.prompt).toBe('<{{q}}>');
  expect(passed).toEqual([true]);
});

it('keeps a quoted phrase of a table together', async () => {
  const { passed } = await converted(
    configOf({ tests: 'file://tests.csv' }),
    {
      'tests.csv':
        'q,__expected\n1 of them,"contains-any: ""1,000"", many"\n"1,000 of them","contains-any: ""1,000"", many"\n',
    },
    { reply: ({ messages }) => messages.at(-1).content },
  );
  expect(passed).toEqual([false, true]);
});

const ofCase = (name) => caseFile(name).replace('ollama:chat:m', 'ollama:chat:a');

it('reads the prompts that a pattern names', async () => {
  const { asked, passed } = await converted(ofCase('glob.yaml'), caseFiles('ask1.txt'), {
    reply: () => 'A fern.',
  });
  expect(asked).toContain('Name a plant for shade.');
  expect(passed).toEqual([true]);
});

it('keeps a list whole, and the template that leads into it', async () => {
  const { asked, passed, source } = await converted(ofCase('index-in-prompt.yaml'), {}, { reply: () => 'B' });
  expect(asked).toContain('Which likes shade? A) cactus B) fern');
  expect(source.prompt).toContain('{{options.1}}');
  expect(passed).toEqual([true]);
});

it('lists a prompt that a service keeps, and writes a rig that cannot run without one', async () => {
  const { desk, rig, lost, source } = await written(ofCase('prompt-store.yaml'));
  expect(lost('prompt')).toEqual(['prompts[0]', 'prompts']);
  expect(source.prompt).toBeUndefined();
  await expect(desk.call('check', { rig })).rejects.toThrow(/prompt/);
});

it('makes a rubric a judge, whose model the user names', async () => {
  const unnamed = await written(ofCase('rubric-without-grader.yaml'));
  expect(unnamed.source.checks[0].judge.model.name).toBe('NAME-YOUR-JUDGE');
  expect(unnamed.notCarried.map(({ why }) => why).join()).toContain('--judge');
  const { asked, passed } = await converted(
    ofCase('rubric-without-grader.yaml'),
    {},
    {
      reply: ({ model }) => (model === 'judge' ? 'A cactus needs sun.\nVerdict: no' : 'A cactus.'),
      flags: ['--judge', 'judge'],
    },
  );
  expect(asked.at(-1)).toMatch(/A cactus\.[^]*names a shade plant/);
  expect(passed).toEqual([false]);
});

it('asks a judge once for each rubric that a test has, and in the manner of its type', async () => {
  const rubric = (value, more) => ({ type: 'llm-rubric', value, ...more });
  const own = { rubricPrompt: 'Is {{output}} fine? {{rubric}} Give JSON with pass.' };
  const all = [
    [[rubric('<Verdict: yes>'), rubric('<Verdict: no>')], false],
    [[rubric('<Verdict: yes>')], true],
    [[{ type: 'contains', value: 'fern' }], true],
    [[rubric('<Score: 8>', { threshold: 0.8 })], true],
    [[rubric('<Score: 7>', { threshold: 0.8 })], false],
    [[rubric('<Score: 2. To score 10 it needs more.>', { threshold: 0.8 })], false],
    [[rubric('<Score (0-10): 9>', { threshold: 0.8 })], true],
    [[{ type: 'factuality', value: '<Verdict: fewer>' }], true],
    [[{ type: 'factuality', value: '<Verdict: conflict>' }], false],
    [[{ type: 'model-graded-closedqa', value: '<Verdict: no>' }], false],
    [[rubric('<{"pass": true, "score": 1}>', own)], true],
    [[rubric('<{"pass": false, "score": 1}>', own)], false],
  ];
  const { passed, results, asked } = await converted(
    configOf({ tests: all.map(([assert], index) => ({ vars: { q: `Plant ${index}?` }, assert })) }),
    {},
    {
      reply: ({ model, messages }) =>
        model === 'judge' ? (/<(.*)>/.exec(messages[0].content)?.[1] ?? 'yes') : 'A fern.',
      flags: ['--judge', 'ollama:chat:judge'],
    },
  );
  expect(passed).toEqual(all.map(([, passes]) => passes));
  expect(results.scores[0].checks['llm-rubric']).toMatchObject({ passed: 2, of: 2 });
  expect(asked).toContainEqual(expect.stringMatching(/Plant 7\?[^]*Verdict: fewer[^]*A fern\./));
});

it('holds a reply to its latency', async () => {
  const tests = [0, 600_000].map((threshold) => ({
    vars: { q: `Italy, ${threshold}` },
    assert: [{ type: 'latency', threshold }],
  }));
  expect((await converted(configOf({ tests }))).passed).toEqual([false, true]);
});

it('fills logic, scenarios, references and a prefix as promptfoo does', async () => {
  const { asked, passed, lost } = await converted(
    configOf({
      prompts: [
        '{% for one in lands %}{{ one.name | title }}{% if not loop.last %}, {% endif %}{% endfor %}{{ mark }}',
      ],
      assertionTemplates: { rome: { type: 'contains', value: 'rome' } },
      defaultTest: { options: { prefix: 'Say: ' } },
      scenarios: [
        {
          config: [
            { vars: { lands: [{ name: 'italy' }, { name: 'malta' }] } },
            { vars: { lands: [{ name: 'spain' }] } },
          ],
          tests: [{ vars: { mark: ['?', '!'] }, assert: [{ $ref: '#/assertionTemplates/rome' }] }],
        },
      ],
    }),
  );
  expect(asked).toEqual(expect.arrayContaining(['Say: Italy, Malta?', 'Say: Italy, Malta!', 'Say: Spain!']));
  expect(passed).toEqual([true, true, false, false]);
  expect(lost('changed')).toContain('prompts[0]');
});

it('lists code that the sandbox cannot run, instead of failing right answers', async () => {
  const code = [
    "require('fs').existsSync(output)",
    'new URL(output).host.length > 0',
    'output.includes(new Date().getFullYear())',
    'context.providerResponse.cached',
    'return true',
    'file://waits.mjs',
    'file://absent.js',
  ];
  const { lost } = await written(
    configOf({
      tests: [
        {
          vars: { q: 'Why?' },
          assert: [...code, 'const URL = 1; JSON.parse(output).process === URL'].map((value) => ({
            type: 'javascript',
            value,
          })),
        },
      ],
    }),
    { 'waits.mjs': 'export default async (output) => await output;' },
  );
  expect(lost('assertion')).toEqual(code.map((_, index) => `tests[0].assert[${index}]`));
});

it('leaves out a test that would ask or weigh something else, and reads no environment', async () => {
  const assert = [{ type: 'contains', value: 'a' }];
  const { desk, lost } = await written(
    configOf({
      tests: [
        { vars: { q: '{{ env.PATH }}' }, assert },
        { vars: { q: 'file://make.py' }, assert },
        { vars: { q: 'One' }, assert, providerOutput: 'a' },
        { vars: { q: 'Two' }, assert: [...assert, { type: 'similar', value: 'a' }], threshold: 0.5 },
        {
          vars: { q: '{{ range.constructor("return typeof process")() }}' },
          assert,
          options: { provider: 'openai:gpt' },
        },
      ],
    }),
  );
  expect(lost('test').sort()).toEqual(['tests[0]', 'tests[1]', 'tests[2]', 'tests[3]']);
  expect(JSON.parse(desk.read('study/tests.jsonl')).prompt).toBe('undefined');
});
