import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { digestOf } from '../base/hash.ts';
import { shortId } from '../base/short-id.ts';
import { entryPath } from '../install/layout.ts';
import { replaceFile } from '../install/replace-file.ts';
import { commandLineOf, type JobRequest } from './request.ts';

/** A measuring command in a detached process. Its folder is all that a restarted server needs. */
export interface JobProcess {
  id: string;
  folder: string;
  request: JobRequest;
  /** Where the caller knew it. */
  study: string | null;
  startedAt: string;
  pid: number;
}

export interface JobPlace {
  home: string;
  notebookFile: string;
}

const KEPT_JOBS = 20;

function jobsFolder({ home, notebookFile }: JobPlace): string {
  return join(home, 'jobs', shortId(digestOf(notebookFile)));
}

export async function startJobProcess(
  place: JobPlace,
  request: JobRequest,
  study: string | null,
  env: NodeJS.ProcessEnv,
): Promise<JobProcess> {
  listJobProcesses(place).slice(KEPT_JOBS).forEach(forgetJob);
  const id = `${Date.now().toString(36)}-${randomBytes(3).toString('hex')}`;
  const folder = join(jobsFolder(place), id);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const outputs = ['stdout', 'stderr'].map((name) => openSync(join(folder, name), 'w'));
  const child = spawn(process.execPath, [entryPath('cli'), ...commandLineOf(request, place.notebookFile)], {
    env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', ...outputs],
  });
  outputs.forEach((descriptor) => closeSync(descriptor));
  await once(child, 'spawn');
  child.unref();
  const job = { id, request, study, startedAt: new Date().toISOString(), pid: Number(child.pid) };
  // Another server on this notebook may look at any moment.
  replaceFile(join(folder, 'job.json'), JSON.stringify(job));
  return { ...job, folder };
}

/** Newest first. */
export function listJobProcesses(place: JobPlace): JobProcess[] {
  const root = jobsFolder(place);
  const ids = existsSync(root) ? readdirSync(root).sort().reverse() : [];
  return ids.flatMap((id) => {
    const folder = join(root, id);
    try {
      return { ...(JSON.parse(readFileSync(join(folder, 'job.json'), 'utf8')) as JobProcess), folder };
    } catch {
      return [];
    }
  });
}

export function forgetJob(job: JobProcess): void {
  if (!isAlive(job)) rmSync(job.folder, { recursive: true, force: true });
}

/** A process id alone proves little, as the system hands it out again. */
export function isAlive({ pid, folder, startedAt }: JobProcess): boolean {
  const stdout = join(folder, 'stdout');
  try {
    if (process.platform === 'linux') return readlinkSync(`/proc/${pid}/fd/1`) === realpathSync(stdout);
    const sinceBoot = Date.parse(startedAt) > Date.now() - uptime() * 1000;
    return sinceBoot && statSync(stdout).size === 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Like Ctrl-C: a run that has begun is sealed and can be resumed. */
export function interruptJob(job: JobProcess): void {
  if (isAlive(job)) process.kill(job.pid, 'SIGTERM');
}
