import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  createVariants,
  RENAMINGS,
  restoreNames,
} from '../../../main/protocols/classifier/variants/index.ts';

import { drawSplits } from '../../../main/subjects/baselines/probe-plan.ts';
import { largestGap, probeScores } from '../../support/baselines.ts';
import { createWorkspace, fixture } from '../../support/workspace.ts';
import { hasTsBench, TS_BENCH, tsBenchRows } from '../onnx/python.ts';

function asbNames() {
  const lines = readFileSync(join(TS_BENCH, 'asb-tool-names.csv'), 'utf8').trim().split(/\r?\n/).slice(1);
  return lines.map((line) => line.split(',')).map(([, , tool, label]) => ({ tool, label: Number(label) }));
}

describe.skipIf(!hasTsBench)('TS-Bench', () => {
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

  test("the names-only probe reaches the article's AUROC on ASB's names", async () => {
    const workspace = createWorkspace();
    onTestFinished(workspace.remove);
    const data = [{ source: 'asb', files: [join(TS_BENCH, 'asb-tool-names.csv')] }];
    const subjects = [{ name: 'names-only', probe: { group_by: 'tool' } }];
    workspace.write(
      'rig.yaml',
      JSON.stringify({ rigbook: 1, kind: 'classifier', study: 'asb', data, subjects }),
    );
    const { metrics } = await workspace.json('run', 'rig.yaml');
    expect(metrics[0].auroc).toSatisfy((auroc) => auroc > 0.92 && auroc < 0.98);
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
