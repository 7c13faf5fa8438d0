import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { codeOf, messageOf, RigbookError, unfinished } from '../base/errors.ts';
import type { Digest } from '../base/hash.ts';

export interface DownloadOptions {
  sha256?: Digest;
  headers?: Record<string, string>;
  signal: AbortSignal;
  onProgress(bytes: number, totalBytes: number | null): void;
}

/**
 * Downloads to `target`, which appears whole and checked or not at all, and returns its SHA-256.
 * A failure is an unfinished `RigbookError`; its `data.status` is the HTTP status of a refusal.
 */
export async function downloadFile(
  url: string | URL,
  target: string,
  options: DownloadOptions,
): Promise<Digest> {
  const name = basename(target);
  const partial = `${target}.${randomUUID()}.${process.pid}.part`;
  try {
    const response = await request(url, name, options);
    await mkdir(dirname(target), { recursive: true });
    await removeAbandoned(dirname(target));
    const digest = await save(response, partial, options);
    if (options.sha256 !== undefined && digest !== options.sha256) {
      throw unfinished(
        `The download of ${name} has the SHA-256 ${digest}, not the expected ${options.sha256}.`,
        'It was discarded. Try again; if it persists, the server or a proxy delivers another file.',
      );
    }
    await rename(partial, target);
    return digest;
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    if (error instanceof RigbookError) throw error;
    if (options.signal.aborted) throw unfinished(`The download of ${name} was stopped.`, 'Start it again.');
    const reason = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw unfinished(
      `The download of ${name} from ${new URL(url).host} failed (${reason}).`,
      'Check the connection and the free disk space, then try again.',
    );
  }
}

/** A killed process cannot remove its partial file, which may hold gigabytes. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const pid = /\.[0-9a-f-]{36}\.(\d+)\.part$/.exec(name)?.[1];
    try {
      if (pid) process.kill(Number(pid), 0);
    } catch (error) {
      if (codeOf(error) === 'ESRCH') await rm(join(folder, name), { force: true });
    }
  }
}

async function request(url: string | URL, name: string, options: DownloadOptions): Promise<Response> {
  const response = await fetch(url, { headers: options.headers, signal: options.signal });
  if (response.ok) return response;
  await response.body?.cancel();
  const problem = {
    message: `${new URL(url).host} answered ${response.status} when asked for ${name}.`,
    remedy: response.status < 500 ? 'Check the name and your access to it.' : 'Try again later.',
  };
  throw new RigbookError('unfinished', problem, { status: response.status });
}

async function save(response: Response, path: string, options: DownloadOptions): Promise<Digest> {
  // The length of a compressed transfer is not the length of the file.
  const length = response.headers.has('content-encoding') ? null : response.headers.get('content-length');
  const hash = createHash('sha256');
  async function* counted(): AsyncIterable<Uint8Array> {
    let bytes = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      hash.update(chunk);
      bytes += chunk.length;
      options.onProgress(bytes, length === null ? null : Number(length));
      yield chunk;
    }
  }
  await pipeline(counted, createWriteStream(path, { flush: true }));
  return hash.digest('hex');
}
