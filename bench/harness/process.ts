import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { sum } from '../../main/base/lists.ts';

const MEMORY_POLL_MS = 20;

export type Cost = {
  /** From the start of the process to its end. */
  seconds: number;
  /** The most resident memory of the process with its threads, without its children unless asked. Known on Linux. */
  peakBytes: number | null;
};

export interface Timed {
  cost: Cost;
  stdout: string;
  /** Of all its threads and ended children. Known on Linux, with `withChild`. */
  processorSeconds: number | null;
}

export interface TimedOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Any other exit status throws. Default: 0. */
  status?: number;
  /** Adds the peak of its largest child, as if both peaks came at once. */
  withChild?: boolean;
}

export async function timed(
  command: string,
  args: readonly string[],
  { cwd, env, status = 0, withChild = false }: TimedOptions = {},
): Promise<Timed> {
  const began = performance.now();
  const child = spawn(command, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  let peakBytes: number | null = null;
  let childBytes = 0;
  let processorSeconds: number | null = null;
  const watch = setInterval(() => {
    if (withChild) {
      childBytes = Math.max(childBytes, ...childrenOf(child.pid).map((pid) => peakMemory(pid) ?? 0));
      processorSeconds = processorTime(child.pid) ?? processorSeconds;
    }
    const own = peakMemory(child.pid);
    if (own !== null) peakBytes = own + childBytes;
  }, MEMORY_POLL_MS);
  const ended = once(child, 'exit').then(() => (performance.now() - began) / 1000);
  const [seconds, stdout, stderr] = await Promise.all([
    ended,
    text(child.stdout),
    text(child.stderr),
  ]).finally(() => clearInterval(watch));
  if (child.exitCode === status) return { cost: { seconds, peakBytes }, stdout, processorSeconds };
  const ending = child.signalCode ?? `status ${child.exitCode}`;
  throw new Error(`${command} ${args.join(' ')} ended with ${ending}:\n${(stderr || stdout).slice(-2000)}`);
}

/** Fields 14 to 17 of proc_pid_stat(5), in hundredths of a second. */
function processorTime(pid: number | undefined): number | null {
  try {
    const afterName = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/^.*\) /s, '');
    return sum(afterName.split(' ').slice(11, 15).map(Number)) / 100;
  } catch {
    return null;
  }
}

function childrenOf(pid: number | undefined): number[] {
  try {
    return (readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []).map(Number);
  } catch {
    return [];
  }
}

/** The kernel keeps the high-water mark, so only a peak after the last look is missed. */
export function peakMemory(pid: number | undefined): number | null {
  try {
    const kibibytes = /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
    return kibibytes === undefined ? null : Number(kibibytes) * 1024;
  } catch {
    return null;
  }
}
