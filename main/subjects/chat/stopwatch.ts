import { type ChatOutput, usageOf } from '../../base/chat.ts';
import type { JsonObject } from '../../base/json.ts';

/** A chunk that holds content, reasoning or a call. The first chunk of a stream may hold only a role. */
const TOKEN = /"(?:content|thinking|reasoning|reasoning_content)"\s*:\s*"[^"]|"tool_calls"\s*:\s*\[\s*\{/;
/** Enough to hold a key that two packets share. */
const OVERLAP = 40;

export interface Stopwatch {
  onBytes: (bytes: Buffer) => void;
  /** In milliseconds since it started. The server's counts stand beside them, for a bundle that withholds the reply. */
  facts(output: ChatOutput): JsonObject;
}

/** Our own clock for one request. */
export function startStopwatch(): Stopwatch {
  const started = performance.now();
  const elapsed = (): number => Math.round((performance.now() - started) * 100) / 100;
  let [first, last, tail] = [null as number | null, 0, ''];
  return {
    onBytes(bytes) {
      last = elapsed();
      if (first !== null) return;
      tail = tail.slice(-OVERLAP) + bytes.toString('latin1');
      if (TOKEN.test(tail)) first = last;
    },
    facts: (output) => ({ ms: [first, last], usage: usageOf(output) }),
  };
}
