/** Bytes that come in pieces, because they grow with the cells of a run. */
import { createHash } from 'node:crypto';
import type { Digest } from './hash.ts';

export function digestOfPieces(pieces: Iterable<Uint8Array>): Digest {
  const hash = createHash('sha256');
  for (const piece of pieces) hash.update(piece);
  return hash.digest('hex');
}

/** The same bytes, cut after line feeds only. */
export function* inWholeLines(pieces: Iterable<Uint8Array>): Generator<Buffer, undefined> {
  let open: Uint8Array[] = [];
  for (const piece of pieces) {
    const end = piece.lastIndexOf(10) + 1;
    if (end > 0) yield Buffer.concat([...open.splice(0), piece.subarray(0, end)]);
    if (end < piece.length) open = [...open, piece.subarray(end)];
  }
  if (open.length > 0) yield Buffer.concat(open);
}

export function* linesIn(pieces: Iterable<Uint8Array>): Generator<string, undefined> {
  for (const lines of inWholeLines(pieces)) {
    for (let start = 0; start < lines.length;) {
      const feed = lines.indexOf(10, start);
      const end = feed < 0 ? lines.length : feed;
      yield lines.toString('utf8', start, end);
      start = end + 1;
    }
  }
}
