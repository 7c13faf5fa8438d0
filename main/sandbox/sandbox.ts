import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { readText } from '../base/cell-values.ts';
import { canonicalJson, isJsonObject, type Json } from '../base/json.ts';
import { entryPath } from '../install/layout.ts';
import { createRandom } from '../stats/random.ts';
import type { ScriptCall, ScriptResult, ThreadSetup } from './messages.ts';

/** Only for what the count of steps cannot see: a loop over built-in functions that are slow each. */
const LONGEST_MS = 20_000;
const IDLE_MS = 2000;

interface Thread extends ThreadSetup {
  worker: Worker;
  idle: NodeJS.Timeout;
}

/**
 * A rig's scripts, called like functions. They run in a thread that starts with the first call and ends when it is
 * idle, so grading stays synchronous and a rig without scripts loads no engine.
 */
export class Sandbox {
  #thread: Thread | null = null;

  /** `labels` seed its `Math.random`. */
  call(
    source: string,
    name: string,
    parameters: readonly Json[],
    ...labels: (string | number)[]
  ): ScriptResult {
    return this.#ask({
      source,
      name,
      parameters: JSON.stringify(parameters),
      seed: createRandom(1, ...labels).int(2 ** 31),
    });
  }

  /** False for a function that draws random numbers, or remembers earlier calls. */
  repeats(source: string, name: string, parameters: readonly Json[]): boolean {
    const call = { source, name, parameters: JSON.stringify(parameters), seed: 0 };
    return canonicalJson(this.#ask(call)) === canonicalJson(this.#ask({ ...call, again: true }));
  }

  functionsOf(source: string): string[] | { fault: string } {
    const result = this.#ask({ source, name: null, parameters: '[]', seed: 0 });
    if ('returned' in result) return Array.isArray(result.returned) ? result.returned.map(readText) : [];
    return 'fault' in result ? result : { fault: result.threw };
  }

  #ask(call: ScriptCall): ScriptResult {
    const { port, signal, idle } = (this.#thread ??= this.#start());
    Atomics.store(signal, 0, 0);
    port.postMessage(call);
    // It looks again after waking, as the notice of the call before may come late.
    while (Atomics.load(signal, 0) === 0) {
      if (Atomics.wait(signal, 0, 0, LONGEST_MS) !== 'timed-out') continue;
      this.#end();
      return { fault: 'It did not end within 20 seconds.' };
    }
    idle.refresh();
    const result: unknown = receiveMessageOnPort(port)?.message;
    return isResult(result) ? result : { fault: 'Its result cannot be read.' };
  }

  #start(): Thread {
    const { port1, port2 } = new MessageChannel();
    const signal = new Int32Array(new SharedArrayBuffer(4));
    const workerData: ThreadSetup = { port: port2, signal };
    // The engine prints when it gives up, and that is no output of a command.
    const worker = new Worker(entryPath('sandbox-worker'), {
      workerData,
      transferList: [port2],
      env: {},
      stdout: true,
      stderr: true,
    });
    worker.unref();
    return { worker, port: port1, signal, idle: setTimeout(() => this.#end(), IDLE_MS).unref() };
  }

  #end(): void {
    clearTimeout(this.#thread?.idle);
    this.#thread?.port.close();
    void this.#thread?.worker.terminate();
    this.#thread = null;
  }
}

/** A script can give every object a `toJSON`, and so shape the answer. */
function isResult(value: unknown): value is ScriptResult {
  if (!isJsonObject(value)) return false;
  return 'returned' in value
    ? Array.isArray(value.parameters)
    : typeof (value.threw ?? value.fault) === 'string';
}
