import { afterAll, expect, test } from 'vitest';
import { numberIn, questionsRig, rightly } from '../protocols/questions/study.ts';
import { startScriptedOllama } from '../support/scripted-ollama.ts';
import { createWorkspace } from '../support/workspace.ts';
import { useSession } from './session.ts';

const reply = (request) =>
  numberIn(request) % 4 === 3 && request.options.num_predict < 1000
    ? { content: 'Let me see', doneReason: 'length' }
    : rightly(request);
const server = await startScriptedOllama({ models: ['a'], reply });
afterAll(() => server.close());

let run;
const app = useSession(async () => {
  const workspace = createWorkspace({ host: server.url });
  workspace.write('rig.yaml', questionsRig());
  ({ run } = await workspace.json('run', 'rig.yaml'));
  return workspace;
});

test('a run with truncated cells is measured again with more tokens', async () => {
  await app.go(`/runs/${run}`);
  await app.sees('5 of 20 cells were cut off.');
  await app.inspect('budget-offer');
  await app.button('Measure again…').click();
  await app.page.getByRole('dialog').getByText('generation.num_predict').waitFor();
  await app.inspect('budget-dialog');
  await app.submit();
  await app.sees('20 of 20 cells done');
  expect(app.workspace.read('rig.yaml')).toContain('num_predict: 2048');
  expect(await app.button('Measure again…').count()).toBe(0);
});
