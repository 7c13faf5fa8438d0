import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Failure, Problem } from '../base/errors.ts';
import type { Finding } from '../base/findings.ts';
import type { RigChange } from '../base/records.ts';
import type { Progress } from '../runner/bench.ts';
import { isAlive, type JobProcess } from './process.ts';
import type { JobRequest } from './request.ts';

/** Hours of progress lines are megabytes; the smoke test's findings fit in this while it lasts. */
const TAIL_BYTES = 256 * 1024;

export interface Job {
  id: string;
  request: JobRequest;
  startedAt: string;
  running: boolean;
  study: string | null;
  /** Set once it measures. */
  run: string | null;
  progress: Exclude<Progress, { phase: 'finding' }> | null;
  findings: Finding[];
  /** The smoke test's verdict, where it ended with one. */
  passed: boolean | null;
  /** What it was refused for lacking a reason. */
  amendment: { changes: RigChange[]; outputExisted: boolean } | null;
  /** The run that it reproduced. */
  original: string | null;
  /** What `augment` wrote. */
  wrote: { out: string; written: number; changed: number } | null;
  error: { failure: Failure; problems: Problem[] } | null;
}

/** The fields that jobs read from a command's JSON. */
interface Printed {
  run?: string;
  study?: string;
  passed?: boolean;
  findings?: Finding[];
  changes?: RigChange[];
  outputExisted?: boolean;
  original?: string;
  out?: string;
  written?: number;
  changed?: number;
  error?: Job['error'];
}

export function readJob(process: JobProcess): Job {
  const { id, request, startedAt, folder } = process;
  // Asked first: once it has ended, its output is whole.
  const running = isAlive(process);
  const lines = tailOf(join(folder, 'stderr')).split('\n');
  const events = lines.flatMap((line) => (line.startsWith('{"phase"') && parsed<Progress>(line)) || []);
  const printed = running ? null : parsed<Printed>(readFileSync(join(folder, 'stdout'), 'utf8'));
  return {
    id,
    request,
    startedAt,
    running,
    study: printed?.study ?? events.findLast((event) => 'study' in event)?.study ?? process.study,
    run: printed?.run ?? events.findLast((event) => 'run' in event)?.run ?? null,
    progress: events.findLast((event) => event.phase !== 'finding') ?? null,
    findings:
      printed?.findings ?? events.flatMap((event) => (event.phase === 'finding' ? [event.finding] : [])),
    passed: printed?.passed ?? null,
    amendment:
      printed?.changes && printed.outputExisted !== undefined
        ? { changes: printed.changes, outputExisted: printed.outputExisted }
        : null,
    original: printed?.original ?? null,
    wrote: printed?.out
      ? { out: printed.out, written: printed.written ?? 0, changed: printed.changed ?? 0 }
      : null,
    error: running ? null : printed ? (printed.error ?? null) : crash(lines),
  };
}

function crash(stderr: string[]): Job['error'] {
  const words = stderr.filter((line) => line !== '' && !line.startsWith('{"phase"')).slice(-12);
  const remedy = ['Nothing that was stored is lost.', ...words].join('\n');
  return { failure: 'unfinished', problems: [{ message: 'The measuring process ended abruptly.', remedy }] };
}

function parsed<T>(text: string): T | null {
  try {
    return JSON.parse(text) as T;
  } catch {
    return null;
  }
}

function tailOf(file: string): string {
  const descriptor = openSync(file, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    readSync(descriptor, tail, 0, tail.length, size - tail.length);
    return tail.toString();
  } finally {
    closeSync(descriptor);
  }
}
