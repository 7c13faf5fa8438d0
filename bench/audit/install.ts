/** The peers and the model, each put into the user's cache on first use. */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packagePath } from '../../main/install/layout.ts';
import { npmPeer, peerFolder, pythonPeer } from '../harness/peers.ts';

/** Its tokenizer is cased, as Merlin's is, which leaves few duplicates to skip. */
const CASED_MODEL = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2:3';
/** A BERT model of the hub, as `NAME[:LAYERS]`, or a folder with model.onnx. */
export const MODEL = process.env.RIGBOOK_BENCH_MODEL || CASED_MODEL;

export const VERSIONS = { transformers: '4.3.2', onnxruntime: '1.32.0', tokenizers: '1.0.0' };
const EXPORT_PACKAGES = ['onnx', 'safetensors', 'huggingface_hub'];

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: ['ignore', 2, 2] });
}

export function transformersFolder(): string {
  return npmPeer('@huggingface/transformers', VERSIONS.transformers);
}

/** The interpreter of a virtual environment with the Python peer's packages. */
export function peerPython(): string {
  const { onnxruntime, tokenizers } = VERSIONS;
  const packages = [`onnxruntime==${onnxruntime}`, `tokenizers==${tokenizers}`, ...EXPORT_PACKAGES];
  return pythonPeer(`python-onnxruntime-${onnxruntime}-tokenizers-${tokenizers}`, packages);
}

/** A folder with model.onnx as it is; a BERT classifier of the hub is exported. */
export function modelFolder(model: string): string {
  if (existsSync(join(model, 'model.onnx'))) return resolve(model);
  return peerFolder(model.replace(/[^\w.-]/g, '--'), (folder) =>
    run(peerPython(), packagePath('scripts/export_bert.py'), model, folder),
  );
}
