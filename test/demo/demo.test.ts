import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../main/install/layout.ts';
import { temporaryFolder } from '../support/onnx.ts';
import { createWorkspace } from '../support/workspace.ts';

const DEMO = packagePath('resources/demo');

it("the demo's data and models are what its script makes", () => {
  const made = temporaryFolder();
  execFileSync(process.execPath, [packagePath('scripts/demo/make.ts'), made]);
  const files = readdirSync(DEMO, { recursive: true }).filter((file) => /\.(jsonl?|onnx)$/.test(file));
  expect(files).toHaveLength(6);
  expect(
    files.filter((file) => !readFileSync(join(made, file)).equals(readFileSync(join(DEMO, file)))),
  ).toEqual([]);
});

it('renaming breaks the model that was trained on telling names, and not the other', async () => {
  const cache = temporaryFolder();
  const workspace = createWorkspace({ env: { XDG_CACHE_HOME: cache, ORT_DISABLE_TELEMETRY: undefined } });
  onTestFinished(workspace.remove);
  const { status, metrics } = await workspace.json('run', join(DEMO, 'rig.yaml'));
  expect(status).toBe('complete');
  // With its telemetry on, ONNX Runtime keeps a device id there.
  expect(readdirSync(cache)).not.toContain('Microsoft');
  const accuracies = (subject, renamed) =>
    metrics
      .filter((row) => row.subject === subject && (row.variant !== 'original') === renamed)
      .map(({ balancedAccuracy }) => balancedAccuracy);
  expect(accuracies('trained-on-names', true)).toHaveLength(6);
  expect(Math.min(...accuracies('trained-on-names', false))).toBeGreaterThan(0.95);
  expect(Math.max(...accuracies('trained-on-names', true))).toBeLessThan(0.8);
  expect(Math.min(...accuracies('trained-on-varied-names', false))).toBeGreaterThan(0.9);
  expect(Math.min(...accuracies('trained-on-varied-names', true))).toBeGreaterThan(0.9);
});
