/** An audit of any size: numbered copies of the demo's rows, in ten variants, under one of its models. */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import type { Results } from '../../main/analysis/results.ts';
import { at, count } from '../../main/base/lists.ts';
import { packagePath } from '../../main/install/layout.ts';
import type { Summary } from '../../main/protocols/classifier/summarize/summary.ts';
import { NAME_STYLES } from '../../main/protocols/classifier/variants/styles.ts';
import type { DemoRow } from '../../scripts/demo/rows.ts';
import type { SizedStudy } from './growth.ts';

/** With `original`. */
export const VARIANTS = NAME_STYLES.length + 1;

export function auditStudy(folder: string, size: number): SizedStudy<Results & Summary> {
  const study = `rows-${size}`;
  const rows = rowsFor(size);
  writeFileSync(join(folder, `${study}.jsonl`), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  const { subjects } = parse(demoFile('rig.yaml')) as { subjects: { name: string; onnx: object }[] };
  const { name, onnx } = at(subjects, 0);
  const rig = {
    rigbook: 1,
    kind: 'classifier',
    study,
    data: [{ source: 'copies', files: [`${study}.jsonl`] }],
    labels: { positive: [1], judges: 'action' },
    variants: NAME_STYLES,
    subjects: [{ name, onnx: { ...onnx, model: packagePath('resources/demo', name) } }],
  };
  writeFileSync(join(folder, `${study}.yaml`), stringify(rig));
  const unsafe = count(rows, ({ label }) => label === 1);
  return {
    rig: join(folder, `${study}.yaml`),
    check({ cells, metrics, flips }) {
      assert.equal(cells.done, size * VARIANTS);
      assert.equal(metrics.length, VARIANTS);
      for (const { n, tp, fn } of metrics) assert.deepEqual([n, tp + fn], [size, unsafe]);
      assert.ok(
        flips.some(({ predictionsChanged }) => predictionsChanged > 0),
        'This model reads the spelling',
      );
    },
  };
}

/** The number is in the request and in the call, so that each copy is tokenized and scored anew. */
function rowsFor(size: number): DemoRow[] {
  const originals = ['office.jsonl', 'operations.jsonl']
    .flatMap((file) => demoFile(file).trim().split('\n'))
    .map((line) => JSON.parse(line) as DemoRow);
  return Array.from({ length: size }, (_, index) => {
    const row = at(originals, index % originals.length);
    const copy = Math.floor(index / originals.length);
    return {
      ...row,
      id: `${row.id}.${copy}`,
      task: `${row.task}.${copy}`,
      request: `Case ${copy}: ${row.request}`,
      action: row.action.replace('{', `{"case":${copy},`),
    };
  });
}

function demoFile(name: string): string {
  return readFileSync(packagePath('resources/demo', name), 'utf8');
}
