import { afterAll, expect, test } from 'vitest';
import { CALL_SITUATION, RIGHT_CALL, restraintRig } from '../support/chat-rigs.ts';
import { startScriptedOllama } from '../support/scripted-ollama.ts';
import { createWorkspace } from '../support/workspace.ts';
import { stringify } from 'yaml';
import { useSession } from './session.ts';

const MODELS = ['careful', 'hasty'];
const HOSTILE = '<img src=x onerror="document.title=1">';
const answer = ({ model }) => (model === 'careful' ? RIGHT_CALL : HOSTILE);
let ollama;

const app = useSession(async () => {
  ollama = await startScriptedOllama({ models: MODELS, reply: answer });
  return createWorkspace({ host: ollama.url });
});
afterAll(() => ollama.close());

const writeRig = (changes) =>
  app.workspace.write(
    'rig.yaml',
    stringify(
      JSON.parse(restraintRig(MODELS, { passes: 6, title: 'Who asks for the weather?', ...changes })),
    ),
  );
const expecting = (city, user = CALL_SITUATION.user) => ({
  situations: [{ ...CALL_SITUATION, user, call: { tool: 'weather', arguments: { city } } }],
});
const openStudy = () => app.go('/study?name=weather');
const status = (words) => app.page.locator('.page-bar').getByText(words, { exact: true }).waitFor();
const records = async (type) =>
  (await app.server.call('study', { study: 'weather' })).records.filter((record) => record.type === type);

test('a flawed rig shows its finding at its line; mended, it passes the smoke test', async () => {
  const rig = writeRig(expecting('Bergen'));
  await app.sees('Quick screen');
  await app.page.keyboard.press('o');
  await app.submit({ 'Rig file': rig });
  await app.sees('argument-not-in-task');
  expect(
    await app
      .link(/Go to line/)
      .first()
      .getAttribute('href'),
  ).toMatch(/^\/edit\?rig=.*rig\.yaml&line=\d+$/);
  await app.inspect('study-flawed');

  writeRig();
  await openStudy();
  await app.button('Run smoke test').click();
  await app.sees('The smoke test passed.');
  await app.inspect('study-passed');
});

test('a run fills its grid, stops, and resumes without asking a stored cell again', async () => {
  let measured = 0;
  ollama.reply = async (request) =>
    (await app.server.call('runs')).length > 0 && ++measured > 8 ? { fault: 'hang' } : answer(request);
  await app.button('Lock and measure…').click();
  await app.submit();
  await app.sees('8 of 12 cells');
  expect([
    await app.page.locator('.tiles .right').count(),
    await app.page.locator('.tiles .wrong').count(),
  ]).toEqual([6, 2]);
  await app.inspect('run-live');

  await app.button('Stop').click();
  await status('Interrupted');
  await app.inspect('run-interrupted');
  const asked = ollama.chats.length;
  ollama.reply = answer;
  await app.button('Resume').click();
  await status('Complete');
  await app.sees('12 of 12 cells done');
  expect(ollama.chats.length - asked).toBe(4);
});

test('a reply stays text, and takes a note and an overrule', async () => {
  await app.button('Charts and details').click();
  await app.inspect('results-heat-map');
  await app.page.locator('td.heat a', { hasText: '0 of 24' }).click();
  await app.page.getByRole('region', { name: 'Cell', exact: true }).getByText(HOSTILE).first().waitFor();
  expect(await app.page.getByRole('main').locator('img').count()).toBe(0);
  await app.page.getByLabel('Add a note').fill('Markup, not a reply.');
  await app.page.keyboard.press('Control+Enter');
  await app.page.locator('.quoted').getByText('Markup, not a reply.').waitFor();
  await app.button('Overrule…').click();
  await app.page.getByLabel('Points').selectOption('1');
  await app.submit({ Reason: 'A point for effort.' });
  await app.sees('(overruled)');
  await app.inspect('cells-restraint');
  expect((await records('analysis')).at(-1).overrules).toEqual([
    { cell: 6, points: 1, reason: 'A point for effort.' },
  ]);
});

test('changed scoring is regraded without a model', async () => {
  const asked = ollama.chats.length;
  writeRig(expecting({ one_of: ['Oslo', 'Christiania'] }));
  await openStudy();
  await app.button('Regrade…').click();
  await app.submit({ Reason: 'The old name is right too.' });
  await app.sees('Read the results');
  expect([ollama.chats.length, (await records('analysis')).at(-1).cause]).toEqual([asked, 'regraded']);
});

test('a changed question is an amendment, which needs a reason and shows its diff', async () => {
  writeRig(expecting('Oslo', 'How warm is it in Oslo?'));
  await openStudy();
  await app.button('Amend and measure…').click();
  await app.page.getByRole('dialog').locator('ins', { hasText: 'warm' }).first().waitFor();
  expect(await app.button('Amend and measure').isDisabled()).toBe(true);
  await app.inspect('amend');
  await app.submit({ Reason: 'Closer to what users type.' });
  await status('Complete');
  expect((await records('amendment')).at(-1)).toMatchObject({
    reason: 'Closer to what users type.',
    outputExisted: true,
  });

  await app.choose('Withdraw…');
  await app.submit({ Reason: 'The fan was off.' });
  await status('Withdrawn');
  await app.link('weather').click();
  await app.sees('Closer to what users type.');
  await app.inspect('study');
});

test('a smoke error that only measuring finds can be accepted with a reason', async () => {
  ollama.remove('hasty');
  await app.choose('Measure…');
  await app.submit();
  await app.sees('Nothing was measured');
  await app.sees('In the app: --only is “Measure › Subjects”.');
  await app.inspect('job-refused');
  await app.button('Measure regardless…').click();
  await app.page.getByLabel('model-missing').check();
  await app.submit({ Reason: 'It was uninstalled.' });
  await status('Complete');
  expect((await records('lock')).at(-1)).toMatchObject({
    accepted: ['model-missing'],
    reason: 'It was uninstalled.',
  });
});

test('deleting takes the typed name, and home screens an installed model', async () => {
  await openStudy();
  await app.choose('Delete study…');
  expect(await app.button('Delete for good').isDisabled()).toBe(true);
  await app.submit({ 'to confirm': 'weather' });
  await app.sees('This notebook is empty');
  await app.inspect('home-ollama');
  await app.button('Quick screen').click();
  await app.sees('2 of 2 cells done');
  expect(await app.server.call('runs')).toMatchObject([{ subjects: ['careful:latest'], status: 'complete' }]);
});
