import { hash } from 'node:crypto';
import { canonicalJson } from './json.ts';

/** A SHA-256 in lower-case hex. */
export type Digest = string;

export function digestOf(content: Uint8Array | string): Digest {
  return hash('sha256', content, 'hex');
}

export function digestOfJson(value: unknown): Digest {
  return digestOf(canonicalJson(value));
}
