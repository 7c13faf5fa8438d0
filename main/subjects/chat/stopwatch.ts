import { type ChatOutput, usageOf } from '../../base/chat.ts';
import type { JsonObject } from '../../base/json.ts';
import { isNegligible } from './arrival.ts';

/** A chunk that holds content, reasoning or a call. The first chunk of a stream may hold only a role. */
const TOKEN = /"(?:content|thinking|reasoning|reasoning_content)"\s*:\s*"[^"]|"tool_calls"\s*:\s*\[\s*\{/g;
/** Enough to hold a key that two packets share. */
const OVERLAP = 40;
/** What comes within this time came in one piece, and shows no pace. */
export const ONE_PIECE_MS = 1;

export interface Stopwatch {
  onBytes: (bytes: Buffer) => void;
  /** In milliseconds since it started. The server's counts stand beside them, for a bundle that withholds the reply. */
  facts(output: ChatOutput): JsonObject;
}

/** Our own clock for one request. */
export function startStopwatch(): Stopwatch {
  const started = performance.now();
  const elapsed = (): number => Math.round((performance.now() - started) * 100) / 100;
  let [first, last, opening] = [null as number | null, 0, ''];
  return {
    onBytes(bytes) {
      last = elapsed();
      if (first !== null && last - first > ONE_PIECE_MS) return;
      opening = (first === null ? opening.slice(-OVERLAP) : opening) + bytes.toString('latin1');
      if (first === null && opening.search(TOKEN) >= 0) first = last;
    },
    facts(output) {
      // A proxy may hold chunks back and send many at once, which the bytes do not show later.
      const early = Math.max(0, (opening.match(TOKEN)?.length ?? 0) - 1);
      const unstreamed = output.unstreamed ?? !isNegligible(early, output.replyTokens ?? Infinity);
      return { ms: [first, last], usage: usageOf(output), ...(unstreamed && { unstreamed }) };
    },
  };
}
