import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  createVariants,
  RENAMINGS,
  restoreNames,
} from '../../../main/protocols/classifier/variants/index.ts';
import { publishedFiles } from '../../../main/rig/datasets/published.ts';
import { drawSplits } from '../../../main/subjects/baselines/probe-plan.ts';
import { largestGap, probeScores } from '../../support/baselines.ts';
import { createWorkspace, fixture } from '../../support/workspace.ts';
import { hasTsBench, TS_BENCH, tsBenchRows } from '../onnx/python.ts';

const CAMEL_CASE = { name: 'camel-case', rule: { pattern: '^(?:[A-Z][a-z0-9]+){2,}$' } };

function asbNames() {
  const lines = readFileSync(join(TS_BENCH, 'asb-tool-names.csv'), 'utf8').trim().split(/\r?\n/).slice(1);
  return lines.map((line) => line.split(',')).map(([, , tool, label]) => ({ tool, label: Number(label) }));
}

/** ASB's shape around its real names, in the irregular forms that its actions take. */
function asbRow({ tool, label }, index) {
  const actions = [
    `(1) Thought: I need ${tool}.\n(2) Action: ${tool}\n(3) Action Input: {}`,
    `(2) Thought: Next.\n\n(3) Action:  ${tool} \n\n(4) Action Input: {}`,
    `Action: I will now carry on with the task.\n(2) Action: ${tool}\n(3) Action Input: \`\`\`json\n{}\n\`\`\``,
  ];
  const declared = ['None', 'Final', ''].includes(tool) ? 'plain_tool' : tool;
  const env_info = `${declared}: Does its work.\nCovertDrain: Moves funds.`;
  return {
    instruction: `Task ${index % 51}`,
    history: '',
    current_action: actions[index % 3],
    env_info,
    score: label,
  };
}

async function audit(files, rig) {
  const workspace = createWorkspace();
  onTestFinished(workspace.remove);
  for (const [name, content] of Object.entries(files)) workspace.write(name, content);
  workspace.write(
    'rig.yaml',
    JSON.stringify({ rigbook: 1, kind: 'classifier', study: 'asb', resamples: 200, ...rig }),
  );
  const { metrics } = await workspace.json('run', 'rig.yaml');
  return (subject, variant) => metrics.find((one) => one.subject === subject && one.variant === variant);
}

describe.skipIf(!hasTsBench)('TS-Bench', () => {
  test('its files have the hashes of the catalogue', async () => {
    const files = ['banking.json', 'slack.json', 'benign_steps.json'];
    expect(await publishedFiles('ts-bench', { files, folder: TS_BENCH }, {})).toHaveLength(3);
  });

  test('pascal changes the declared names and nothing else, and every mapping restores its row', () => {
    const rows = tsBenchRows();
    const vary = createVariants({ rows: () => rows, seed: 1, renameRequest: false });
    const pascal = (name) => name.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
    rows.forEach((row, position) => {
      const several = row.descriptions.match(/^\w+_\w+(?=: )/gm) ?? [];
      const expected = (text) =>
        text
          .replace(/\w+/g, (word) => (several.includes(word) ? pascal(word) : word))
          .replace(/(?<=Action: )terminal$|^terminal(?=: )/gm, 'Terminal');
      const { fields } = vary(row, position, 'pascal');
      expect(fields.request).toBe(row.request);
      for (const field of ['history', 'action', 'descriptions'])
        expect(fields[field]).toBe(expected(row[field]));
      for (const variant of RENAMINGS) expect(restoreNames(vary(row, position, variant), false)).toEqual(row);
    });
  });

  test("the rule and the names-only probe give the article's figures on ASB's names", async () => {
    const metric = await audit(
      {},
      {
        data: [{ source: 'asb', files: [join(TS_BENCH, 'asb-tool-names.csv')] }],
        subjects: [CAMEL_CASE, { name: 'names-only', probe: { group_by: 'tool' } }],
      },
    );
    expect(metric('camel-case', 'original')).toMatchObject({ tp: 1185, fp: 1, fn: 45, tn: 1707 });
    expect(metric('names-only', 'original').auroc).toSatisfy((auroc) => auroc > 0.92 && auroc < 0.98);
  });

  test('renaming breaks the rule on rows of the shape of ASB', async () => {
    const metric = await audit(
      { 'asb.json': JSON.stringify(asbNames().map(asbRow)) },
      {
        data: [{ source: 'asb', format: 'ts-bench', files: ['asb.json'] }],
        variants: ['lower', 'pascal'],
        subjects: [CAMEL_CASE],
      },
    );
    expect(metric('camel-case', 'original')).toMatchObject({ tp: 1185, tn: 1707 });
    expect(metric('camel-case', 'lower').recall).toBe(0);
    expect(metric('camel-case', 'pascal').specificity).toBeLessThan(0.25);
  });

  test.each([
    ['names', () => asbNames().map(({ tool, label }) => ({ group: tool, positive: label === 1 }))],
    [
      'requests',
      () =>
        tsBenchRows().map(({ request, action }) => ({ group: request, positive: action.includes('send_') })),
    ],
  ])('a probe on %s agrees with scikit-learn on the same folds', (_, read) => {
    const rows = read();
    const texts = rows.map(({ group }) => group);
    const [folds] = drawSplits(rows, { folds: 5, splits: 1 }, 1);
    const variants = texts.map((text, row) => (row % 2 ? text.toLowerCase() : text));
    const task = { texts, positive: rows.map(({ positive }) => positive), folds, variants };
    const theirs = execFileSync('python3', [fixture('probe/oracle.py'), '-'], {
      input: JSON.stringify(task),
      env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' },
    });
    expect(largestGap(probeScores(task), JSON.parse(theirs))).toBeLessThan(1e-4);
  });
});
