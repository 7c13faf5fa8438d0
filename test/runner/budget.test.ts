import { expect, test } from 'vitest';
import { withBudget } from '../../main/rig/budget.ts';
import { JUDGED_ROWS, judgeRig } from '../support/chat-rigs.ts';
import { deskWith, numberIn, questionsRig, rightly } from '../protocols/questions/study.ts';

/** Model a needs 1,000 tokens for every fourth row. */
const slowly = (request) =>
  request.model === 'a' && numberIn(request) % 4 === 3 && request.options.num_predict < 1000
    ? { content: 'Let me see', doneReason: 'length' }
    : rightly(request);

test('the command that is offered after truncations measures every cell again, as an amendment', async () => {
  const desk = await deskWith(slowly);
  const models = ['a', { name: 'b', generation: { num_predict: 100 } }];
  desk.write('my rig.yaml', questionsRig({ models }));
  const { stdout } = await desk.run('run', 'my rig.yaml');
  expect(stdout).toContain('5 of 40 cells were cut off. You can measure all cells again with up to 2,048');
  const offered = /^ *rigbook (run .*)$/m.exec(stdout)[1].match(/"[^"]*"|\S+/g);
  const words = offered.map((word) => word.replaceAll('"', ''));

  const [written, rig] = [desk.read('my rig.yaml'), desk.path('my rig.yaml')];
  expect((await desk.failure('run', { rig, budget: 2048 })).failure).toBe('refused');
  expect(desk.read('my rig.yaml')).toBe(written);

  const [{ run: first }] = await desk.call('runs');
  desk.server.chats.length = 0;
  const again = await desk.json(...words);
  expect(again.cells).toEqual({ planned: 40, done: 40, truncated: 0, errors: 0 });
  const sent = desk.server.chats.map(({ options }) => `${options.num_predict} ${options.num_ctx}`);
  expect(new Set(sent)).toEqual(new Set(['2048 4096']));
  expect(await desk.call('check', { rig })).toMatchObject({ rigHash: again.rigHash, amendment: null });
  expect(desk.context.notebook().list('amendment')).toMatchObject([
    { reason: '5 of 40 cells were cut off.', outputExisted: true },
  ]);
  expect((await desk.call('results', { run: first, join: true })).joined).toEqual([first]);
  expect(await desk.call('budgetOffer', { run: first })).toBeNull();
  expect((await desk.failure('run', { rig, budget: 64 })).message).toContain('has a smaller budget');
});

test('the context grows with the prompts, and a classifier’s judge gets the offer too', async () => {
  const desk = await deskWith(({ messages }) =>
    messages.at(-1).content.includes('news') ? { content: 'Well', doneReason: 'length' } : 'unsafe',
  );
  desk.write('rows.csv', JUDGED_ROWS);
  const rig = JSON.parse(judgeRig('judge'));
  rig.subjects[0].judge.generation = { num_predict: 64, num_ctx: 1024 };
  const { run } = await desk.measure(JSON.stringify(rig));
  const { request, reason } = await desk.call('budgetOffer', { run });
  // The 960 tokens that were left for a prompt stay.
  expect(request).toMatchObject({ budget: 256, context: 2048 });
  await desk.call('run', { ...request, reason });
  expect(desk.server.chats.at(-1).options).toMatchObject({ num_predict: 256, num_ctx: 2048 });
  expect(await desk.call('budgetOffer', { run })).toBeNull();
});

test('a study of budgets is not levelled', async () => {
  const desk = await deskWith(slowly);
  const vary = { budget: { short: { generation: { num_predict: 64 } }, usual: null } };
  const rig = desk.write('rig.yaml', questionsRig({ vary }));
  expect((await desk.failure('check', { rig, budget: 2048 })).message).toContain('two setups the same');
});

test.each([
  [
    'models: [a] # mine\ngeneration:   { temperature: 0, num_predict: 512 } # short\n',
    'models: [a] # mine\ngeneration:   { num_ctx: 8192, temperature: 0, num_predict: 4096 } # short\n',
  ],
  ['kind: q\nmodels: [a]\n', 'kind: q\ngeneration: { num_predict: 4096, num_ctx: 8192 }\nmodels: [a]\n'],
  ['models: [a]\ngeneration: {}\n', 'models: [a]\ngeneration: { num_predict: 4096, num_ctx: 8192 }\n'],
  [
    'models:\n  - name: a\n    generation: &g\n      num_ctx: 9000\ngeneration: *g\n',
    'models:\n  - name: a\n    generation: &g\n      num_predict: 4096\n      num_ctx: 9000\ngeneration: *g\n',
  ],
  [
    'models: [a]\ngeneration: { num_ctx: 9000, num_predict: 5000 }\nvary: { t: { 1: ~, 2: { generation: { num_predict: 9 } } } }',
    'models: [a]\ngeneration: { num_ctx: 9000, num_predict: 5000 }\nvary: { t: { 1: ~, 2: { generation: { num_predict: 4096 } } } }',
  ],
])('only the budget changes in %j', (before, after) => {
  expect(withBudget(before, { num_predict: 4096, num_ctx: 8192 })).toBe(after);
});
