import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { Worker } from 'node:worker_threads';
import type { Cost } from '../harness/process.ts';
import { databaseBytes, withRigbook } from '../harness/rigbook.ts';
import type { Asked, ServerSetup } from './instant-server.ts';
import { type ChatResults, checkResults, type Kind, PASSES, writeRig } from './study.ts';

export interface InstantServer {
  url: string;
  /** Since the last call. */
  asked(): Promise<Asked>;
}

export type StoredCost = Cost & { diskBytes: number };

export async function withInstantServer<T>(
  work: (server: InstantServer) => Promise<T>,
  workerData: ServerSetup = {},
): Promise<T> {
  const worker = new Worker(new URL('instant-server.ts', import.meta.url), { workerData });
  const [{ port }] = (await once(worker, 'message')) as [AddressInfo];
  async function asked(): Promise<Asked> {
    worker.postMessage(null);
    return ((await once(worker, 'message')) as [Asked])[0];
  }
  try {
    return await work({ url: `http://127.0.0.1:${port}`, asked });
  } finally {
    await worker.terminate();
  }
}

/** A contestant: `rigbook run` into a new notebook. */
export function rigbookRun(
  folder: string,
  server: InstantServer,
  towns: readonly string[],
  kind?: Kind,
): () => Promise<StoredCost> {
  const rig = writeRig(folder, towns, kind);
  return () =>
    withRigbook({ folder, host: server.url }, async (rigbook) => {
      const { cost, output } = await rigbook.call<ChatResults>('run', rig);
      checkResults(output, towns);
      assert.ok((await server.asked()).questions > towns.length * PASSES, 'Every cell, and a smoke test');
      return { ...cost, diskBytes: databaseBytes(rigbook.home) };
    });
}
