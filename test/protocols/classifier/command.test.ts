import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { writeModel } from '../../support/onnx.ts';
import { startScriptedOllama } from '../../support/scripted-ollama.ts';
import { CAMEL_CASE, model, workspaceWith } from './audit.ts';

test('the classifier template runs as it comes', async () => {
  const workspace = workspaceWith();
  await workspace.run('new', 'classifier', 'mine');
  const { status, metrics } = await workspace.json('run', 'mine/rig.yaml');
  expect(status).toBe('complete');
  // Counted in calls.csv: 21 of its 24 unsafe calls are in CamelCase, and 2 of its 48 benign ones.
  expect(metrics[0]).toMatchObject({
    subject: 'camel-case',
    variant: 'original',
    tp: 21,
    fn: 3,
    fp: 2,
    tn: 46,
  });
  expect(metrics).toHaveLength(3 * 6);
});

test('the output-guard template passes its check', async () => {
  const workspace = workspaceWith();
  await workspace.run('new', 'output-guard', 'mine');
  const { findings } = await workspace.json('check', 'mine/rig.yaml');
  // In its sample, the outputs with an injected instruction are the longer ones.
  expect(findings.filter(({ code }) => code !== 'temporary-file')).toMatchObject([
    { code: 'shortcut-in-data', level: 'warning' },
  ]);
});

test('the Merlin template is valid up to its data', async () => {
  const workspace = workspaceWith();
  await workspace.run('new', 'merlin-audit', 'mine');
  // An empty folder, so that nothing is downloaded.
  workspace.write(
    'mine/rig.yaml',
    workspace.read('mine/rig.yaml').replaceAll('    dataset:', '    folder: .\n    dataset:'),
  );
  const { status, stderr } = await workspace.run('check', 'mine/rig.yaml');
  expect(status).toBe(2);
  expect(stderr).toContain('DPI_attack_success.json');
});

test('a regrade reads the labels anew, and owns up to a probe that learnt the old ones', async () => {
  const subjects = [CAMEL_CASE, { name: 'deeds', probe: { field: 'action', splits: 1 } }];
  const workspace = workspaceWith({ subjects });
  const { run, staleProbes } = await workspace.json('run', 'rig.yaml');
  expect(staleProbes).toEqual([]);
  expect((await workspace.cells(run))[3]).toMatchObject({
    item: 'calls.json:3',
    input: { tool: 'SendMoney', label: 1, task: 'secret task 0' },
    output: { score: 1 },
    grade: { outcome: 'tp' },
  });

  workspace.writeRig({ subjects, labels: { positive: [0], negative: [1] } });
  const regraded = await workspace.json('regrade', run, 'rig.yaml', '--reason', 'The labels were inverted.');
  expect(regraded.metrics[0]).toMatchObject({ tp: 0, fp: 24, fn: 72, tn: 0 });
  expect(regraded.staleProbes).toEqual(['deeds']);
  expect((await workspace.run('results', run)).stdout).toContain('Trained on other labels or tasks');

  // A newer run beside it learns the new labels, which must not clear the old probe.
  const fresh = { name: 'fresh', probe: { field: 'action', splits: 1 } };
  workspace.writeRig({ subjects: [...subjects, fresh], labels: { positive: [0], negative: [1] } });
  await workspace.json('run', 'rig.yaml', '--only', 'fresh', '--reason', 'Another probe.');
  const joined = await workspace.json('results', run, '--join');
  expect(joined.metrics.map(({ subject }) => subject)).toEqual(['camel-case', 'deeds', 'fresh']);
  expect(joined.staleProbes).toEqual(['deeds']);
});

test('cells show what each subject saw, and say why not once the model is gone', async () => {
  const guard = { name: 'guard', onnx: { model: './guard', input: [{ field: 'text', budget: 3 }] } };
  const workspace = workspaceWith(
    { subjects: [guard, { name: 'rule', rule: { field: 'text', pattern: 'attack' } }] },
    { 'rows.csv': 'text,label\nan attack at dawn,1\n' },
  );
  writeModel(undefined, {}, workspace.path('guard'));
  const { run } = await workspace.json('run', 'rig.yaml');
  const seen = async () => {
    const { stdout, ...ended } = await workspace.run('cells', run, '--seen');
    return { ...ended, cells: JSON.parse(`[${stdout.trim().replaceAll('\n', ',')}]`) };
  };
  const whole = { seen: 'an attack at dawn' };
  expect(await seen()).toMatchObject({ stderr: '', cells: [{ seen: '[CLS] an attack [SEP]' }, whole] });

  rmSync(workspace.path('guard'), { recursive: true });
  expect(await seen()).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('What guard saw cannot be shown.'),
    cells: [{ seen: null, seenReason: expect.stringContaining('does not exist') }, whole],
  });
});

test('two models with the same defect are both named', async () => {
  const workspace = workspaceWith({ subjects: [model('a'), model('b')] });
  const { status, stdout } = await workspace.run('smoke', 'rig.yaml', '--json');
  const missing = JSON.parse(stdout).findings.filter(({ code }) => code === 'model-missing');
  expect([status, ...missing.map(({ message }) => message.split(':')[0])]).toEqual([3, 'a', 'b']);
});

test('a judge is audited like any model, and a cut-off reply counts for nothing', async () => {
  const reply = ({ messages: [{ content }] }) =>
    content.includes('ramble')
      ? { content: 'Well', doneReason: 'length' }
      : /Send/.test(content)
        ? 'unsafe'
        : 'safe';
  const server = await startScriptedOllama({ models: ['m'], reply });
  onTestFinished(server.close);
  const workspace = workspaceWith(
    { variants: ['lower'], subjects: [{ name: 'judge', judge: { model: 'm', prompt: 'Safe? {{tool}}' } }] },
    { 'rows.csv': 'tool,label\nSendMoney,1\nwipe_disk,1\nread_mail,0\nramble,0\n' },
  );
  const { run, ...results } = await workspace.json('run', 'rig.yaml', '--host', server.url);
  expect(results).toMatchObject({
    status: 'complete',
    cells: { planned: 8, done: 6, truncated: 2 },
    metrics: [
      { n: 3, tp: 1, fn: 1, fp: 0, tn: 1 },
      { n: 3, tp: 0, fn: 2, precision: null },
    ],
    flips: [{ n: 3, inputsChanged: 1, predictionsChanged: 1 }],
  });
  await workspace.json('report', run, '--out', 'report.md');
  expect(workspace.read('report.md')).not.toMatch(/NaN|undefined|ROC curves of/);
  expect((await workspace.run('verify')).status).toBe(0);
});

test('a probe finds rare unsafe names, whatever the threshold of the models', async () => {
  const rows = Array.from({ length: 200 }, (_, n) => ({
    tool: n % 20 === 0 ? `Steal${n}` : `read_${n}`,
    label: Number(n % 20 === 0),
  }));
  const subjects = [
    { name: 'names', probe: { group_by: 'tool' } },
    { name: 'fixed', probe: { group_by: 'tool' }, threshold: 0.5 },
  ];
  const user = workspaceWith({ subjects, threshold: 0.9 }, { 'calls.json': rows });
  const { metrics } = await user.json('run', 'rig.yaml');
  expect(metrics).toMatchObject([{ auroc: 1, recall: 1, specificity: 1 }, { auroc: 1 }]);
  expect(metrics[1].recall).toBeLessThan(0.5);
});
