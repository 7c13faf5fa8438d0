import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { UnfitSubject } from '../../base/findings.ts';
import type { Digest } from '../../base/hash.ts';

export interface ModelFile {
  path: string;
  digest: Digest;
  bytes: number;
}

/** Where a model's files come from: a folder, or one commit on the hub. */
export interface ModelSource {
  /** For the report, which never shows a path, so null for a folder. */
  origin: { source: string; revision: string } | null;
  /** The folder on this machine, for a finding's `detail`. */
  folder: string;
  /** The commands that make an ONNX model of it; `public` holds no path. */
  exportCommand: { public: string; exact: string };
  has(file: string): boolean;
  get(file: string): Promise<ModelFile>;
  /** Called once every needed file was got. */
  keep(): void;
}

export function folderSource(folder: string | null): ModelSource {
  if (folder === null || !isKind(folder, 'isDirectory')) {
    throw new UnfitSubject({
      code: 'model-missing',
      message: 'The model folder does not exist on this machine.',
      remedy:
        'Set `model` to a folder with model.onnx and tokenizer.json, relative to the rig file, or to OWNER/NAME@REVISION on the hub.',
      detail: folder ?? undefined,
    });
  }
  return {
    origin: null,
    folder,
    exportCommand: {
      public: exportCommand('FOLDER', 'FOLDER-onnx'),
      exact: exportCommand(`"${folder}"`, `"${folder}-onnx"`),
    },
    has: (file) => isKind(join(folder, file), 'isFile'),
    get: (file) => hashFile(join(folder, file)),
    keep: () => undefined,
  };
}

export function exportCommand(from: string, to: string): string {
  return `pip install "optimum-onnx[onnxruntime]" && optimum-cli export onnx --model ${from} --task text-classification ${to}`;
}

export async function hashFile(path: string): Promise<ModelFile> {
  const hash = createHash('sha256');
  let bytes = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 22 }) as AsyncIterable<Buffer>) {
    hash.update(chunk);
    bytes += chunk.length;
  }
  return { path, digest: hash.digest('hex'), bytes };
}

function isKind(path: string, kind: 'isFile' | 'isDirectory'): boolean {
  try {
    return statSync(path)[kind]();
  } catch {
    return false;
  }
}
