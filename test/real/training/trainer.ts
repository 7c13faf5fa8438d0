import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../main/install/layout.ts';
import { trainerPython } from '../../../main/subjects/trainer/environment.ts';
import { CACHE } from '../onnx/python.ts';

/** Has Rigbook set its environment up once for all tests. Later workspaces use it. */
export async function useTrainer() {
  const quiet = () => {};
  // Other tests run beside these.
  process.env.OMP_NUM_THREADS = '1';
  process.env.RIGBOOK_TRAINER_PYTHON = await trainerPython({
    home: CACHE,
    env: process.env,
    signal: new AbortController().signal,
    onDownload: quiet,
    onInstall: quiet,
  });
}

/** A small ModernBERT with the demo's tokenizer, in the folder `encoder`. */
export function saveRandomEncoder(desk) {
  const tokenizer = readFileSync(packagePath('resources/demo/trained-on-names/tokenizer.json'), 'utf8');
  desk.write('encoder/tokenizer.json', tokenizer);
  const { model, added_tokens } = JSON.parse(tokenizer);
  const size = String(Object.keys(model.vocab).length + added_tokens.length);
  execFileSync(
    process.env.RIGBOOK_TRAINER_PYTHON,
    [join(import.meta.dirname, 'random_encoder.py'), desk.path('encoder'), size],
    { stdio: 'ignore' },
  );
}
