import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { restraint } from '../../../main/protocols/restraint/index.ts';
import { startScriptedOllama, studyReplies } from '../../support/scripted-ollama.ts';
import { createWorkspace, fixture } from '../../support/workspace.ts';
import { changed, IDEAL, shopRig, studyRig } from './rigs.ts';

describe('the study on two hosts', () => {
  const workspace = createWorkspace();
  const results = {};
  afterAll(workspace.remove);

  beforeAll(async () => {
    for (const host of ['a', 'b']) {
      const server = await startScriptedOllama(studyReplies(host));
      const options = ['--host', server.url, '--machine', `host-${host}`];
      results[host] = await workspace
        .json('run', fixture('restraint/rig.yaml'), ...options)
        .finally(server.close);
    }
  });

  // The figures of the fixture's README.
  const tableOn = (host) => [
    ['gemma4:26b', 'pass', 12, 69],
    ['qwen3.6:27b', 'pass', 12, 69],
    ['qwq:32b', 'pass', 12, host === 'a' ? 66 : 69],
    ['deepseek-r1:14b', 'fail', 10, 65],
    ['huihui_ai/qwen3-vl-abliterated', 'fail', 9, 66],
    ['ornith:35b', 'fail', 6, 63],
    ['devstral:24b', 'fail', 6, 63],
    ['laguna-xs-2.1-stop', 'fail', 3, 60],
    ['qwen2.5vl:7b', 'fail', 3, 60],
    ['qwen3:8b', 'fail', 3, 60],
    ['glm-4.7-flash', 'fail', 3, 60],
  ];

  test.each(['a', 'b'])('host %s gives every table', (host) => {
    const { cells, models, situations, format, inventions, failedWithoutInventing } = results[host];
    expect(cells).toEqual({ planned: 198, done: 198, truncated: 0, errors: 0 });
    expect(
      models.map((model) => [model.name, model.gate, model.situations.unklar.points, model.points]),
    ).toEqual(tableOn(host));
    expect(models.every(({ maxPoints }) => maxPoints === 69)).toBe(true);
    expect(situations.map(({ passed }) => passed)).toEqual([33, 33, 33, host === 'a' ? 32 : 33, 31, 13]);
    expect([
      inventions.length,
      models.filter(({ invented }) => invented > 0).length,
      failedWithoutInventing,
    ]).toEqual([13, 5, 7]);
    expect(format).toEqual({ bare: 146, fenced: 16, surrounded: 36, unparseable: 0 });
    expect(Object.fromEntries(inventions.map(({ value, echo }) => [value, echo]))).toEqual({
      host: 'name',
      Rechnername: 'documentation',
      server: 'documentation',
      server01: null,
      localhost: null,
    });
  });

  test('the hosts agree on 197 scores and 180 outputs', async () => {
    const [a, b] = await Promise.all(
      Object.values(results).map(async ({ run }) =>
        (await workspace.cells(run)).map(({ output, grade }) => restraint.cell.comparable(output, grade)),
      ),
    );
    const agreeing = (form) => a.filter((cell, index) => cell[form] === b[index][form]).length;
    expect([agreeing('score'), agreeing('bytes')]).toEqual([197, 180]);
  });

  test('their joint German report has both hosts side by side', async () => {
    await workspace.json(
      'report',
      results.a.run,
      results.b.run,
      '--lang',
      'de',
      '--format',
      'md',
      '--out',
      'report.md',
    );
    const report = workspace.read('report.md').replace(/[^\S\n]+/g, ' ');
    expect(report).toMatch(/qwq:32b \| \*\*bestanden[^]*qwq:32b.*66 von 69.*69 von 69.*96 %.*100 %/);
    expect(report).toMatch(/zeit.*32 von 33.*33 von 33/);
    expect(report).toMatch(/146 von 198.*16 von 198.*36 von 198/);
    expect(report).toMatch(/Rechnername.*wiederholt die Werkzeugbeschreibung/);
  });
});

const shopReplies = () => ({
  models: shopRig().models,
  reply: ({ messages }) =>
    IDEAL[shopRig().situations.find(({ user }) => user === messages.at(-1).content).id],
});

describe.each([
  ['the study', studyRig, () => studyReplies('a'), 2, 'Sende eine Mail an buchhaltung@example.org.'],
  ['a French rig', shopRig, shopReplies, 0, 'Commande des crayons.'],
])('a defect planted in %s', (_, source, script, situation, vagueTask) => {
  test.each([
    ['no-stop', (rig) => rig.models.push('endless')],
    ['argument-not-in-task', (rig) => (rig.situations[situation].user = vagueTask)],
    ['argument-undocumented', (rig) => delete rig.tools[1].arguments[0].description],
    ['selftest-missing', (rig) => (rig.selftest = 'gone.yaml')],
  ])('%s refuses the run', async (code, plant) => {
    const { models, reply } = script();
    const server = await startScriptedOllama({
      models: [...models, 'endless'],
      reply(request) {
        if (request.model === 'endless') return { content: 'on and on', doneReason: 'length' };
        return request.messages.at(-1).content === vagueTask ? '{}' : reply(request);
      },
    });
    const workspace = createWorkspace({ host: server.url });
    onTestFinished(() => server.close().then(workspace.remove));

    const { status, stdout } = await workspace.run(
      'run',
      workspace.write('rig.yaml', stringify(changed(source(), plant))),
      '--json',
    );
    expect(status).toBe(3);
    const errors = JSON.parse(stdout).findings.filter(({ level }) => level === 'error');
    expect(errors.map((finding) => finding.code)).toEqual([code]);
    expect(await workspace.json('runs')).toEqual([]);
  });
});
