/** What passes between a sandbox and its thread. */
import type { MessagePort } from 'node:worker_threads';
import type { Json } from '../base/json.ts';

export interface ScriptCall {
  source: string;
  /** The export to call; null to list the exported functions. */
  name: string | null;
  /** As JSON. */
  parameters: string;
  /** Of `Math.random`. */
  seed: number;
  /** Gives the result of a second, equal call of the loaded script. */
  again?: true;
}

/** `parameters` are as the call left them. A fault is the script's own; what it `threw` may be meant. */
export type ScriptResult = { returned: Json; parameters: Json[] } | { threw: string } | { fault: string };

export interface ThreadSetup {
  port: MessagePort;
  /** Holds whose turn it is. */
  signal: Int32Array;
}

export const [CALLERS_TURN, THREADS_TURN] = [0, 1];

/** Gives the other side its turn, once a message is on the port. */
export function handOver(signal: Int32Array, turn: number): void {
  Atomics.store(signal, 0, turn);
  Atomics.notify(signal, 0);
}

/** False if the turn outlasts `longestMs`. It looks again, as the notice of an earlier turn may come late. */
export function sitOut(signal: Int32Array, turn: number, longestMs = Infinity): boolean {
  while (Atomics.load(signal, 0) === turn)
    if (Atomics.wait(signal, 0, turn, longestMs) === 'timed-out') return false;
  return true;
}
