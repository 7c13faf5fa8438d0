/** How a payload lies in its row. A streamed reply repeats its envelope for every token, so it compresses well. */
import { isUtf8 } from 'node:buffer';
import { constants, deflateSync, inflateSync } from 'node:zlib';

/** Shorter text would cost more time than it saves space, as would token ids, which are no text. */
const LEAST_BYTES = 1024;

export interface StoredPayload {
  bytes: Uint8Array;
  /** The plain size, if `bytes` is compressed. */
  size: number | null;
}

export function compressed(plain: Uint8Array): StoredPayload {
  const isWorthIt = plain.length >= LEAST_BYTES && isUtf8(plain);
  const bytes = isWorthIt ? deflateSync(plain, { level: constants.Z_BEST_SPEED }) : plain;
  return bytes.length < plain.length ? { bytes, size: plain.length } : { bytes: plain, size: null };
}

/** A damaged stream is returned as it lies: it then fails its digest, as any damaged payload does. */
export function uncompressed({ bytes, size }: StoredPayload): Uint8Array {
  if (size === null) return bytes;
  try {
    // In one piece of its own size, as pieces would be copied together and a spare end would stay in memory.
    return inflateSync(bytes, { maxOutputLength: size, chunkSize: size + 1 });
  } catch {
    return bytes;
  }
}
