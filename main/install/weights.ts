import { dirname, join } from 'node:path';
import type { Digest } from '../base/hash.ts';
import { shortId } from '../base/short-id.ts';

/** Trained models lie beside the notebook. No record needs them. */
export function weightsBeside(notebookFile: string): string {
  return join(dirname(notebookFile), 'weights');
}

export function weightsFolder(root: string, graph: Digest): string {
  // The hash may come from a stranger's bundle.
  return join(root, shortId(graph).replace(/\W/g, '_'));
}
