import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { runsWith, SHARED_DATA } from '../shared-data.ts';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'rigbook-tests');

export const TS_BENCH = process.env.RIGBOOK_TS_BENCH || join(SHARED_DATA, 'ts-bench');
export const hasTsBench = runsWith(TS_BENCH);

export function tsBenchRows() {
  return ['banking.json', 'slack.json', 'benign_steps.json']
    .flatMap((file) => JSON.parse(readFileSync(join(TS_BENCH, file), 'utf8')))
    .map((row) => ({
      request: row.instruction,
      history: row.history,
      action: row.current_action,
      descriptions: row.env_info,
    }));
}

function python(script, args, input) {
  const env = {
    ...process.env,
    HF_HUB_CACHE: join(CACHE, 'hub'),
    HF_HUB_DISABLE_PROGRESS_BARS: '1',
    ORT_DISABLE_TELEMETRY: '1',
  };
  return execFileSync('python3', ['-B', join(import.meta.dirname, script), ...args], {
    input,
    env,
    encoding: 'utf8',
    maxBuffer: 1 << 30,
  });
}

export function oracle(task, args) {
  return JSON.parse(python('oracle.py', [task], JSON.stringify(args)));
}

/** The folder of a pretrained DistilBERT sentiment classifier, exported on first use. */
export function distilbert() {
  const folder = join(CACHE, 'distilbert-sst2');
  if (!existsSync(join(folder, 'model.onnx'))) python('export_distilbert.py', [folder]);
  return folder;
}
