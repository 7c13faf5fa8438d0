import { expect, it } from 'vitest';
import { deskWith } from '../protocols/questions/study.ts';

const CAPITALS = { France: 'It is Paris.', Italy: 'rome', Spain: 'Madrid, or Toledo' };
const answer = ({ model, messages }) =>
  model === 'judge' ? 'yes' : CAPITALS[/France|Italy|Spain/.exec(messages.at(-1).content)[0]];

async function converted(config, files = {}) {
  const desk = await deskWith(answer);
  for (const [name, text] of Object.entries(files)) desk.write(name, text);
  const { rig, notCarried } = await desk.json(
    'new',
    '--from',
    desk.write('promptfooconfig.yaml', config),
    'study',
  );
  const { run, ...results } = await desk.call('run', { rig });
  return {
    desk,
    results,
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
    - { type: latency, threshold: 100 }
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
