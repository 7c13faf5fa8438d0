import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { parquetMetadata } from 'hyparquet';
import type { JsonObject } from '../../base/json.ts';
import { sum } from '../../base/lists.ts';
import { entryPath } from '../../install/layout.ts';
import type { Rows } from './grid.ts';
import { tabulate } from './json.ts';
import { checkRowCount, checkSize } from './limits.ts';

const PATIENCE_MS = 15_000;
/** Far slower than any sound file is read. */
const [BYTES_PER_MS, ROWS_PER_MS] = [1000, 5];

export async function readParquet(bytes: Uint8Array, file: string, patienceMs = PATIENCE_MS): Promise<Rows> {
  const { buffer } = new Uint8Array(bytes);
  const metadata = parquetMetadata(buffer);
  const [rows, size] = [
    Number(metadata.num_rows),
    sum(metadata.row_groups.map((group) => Number(group.total_byte_size))),
  ];
  checkRowCount(rows, file);
  checkSize(size, file);
  const objects = await decodeApart(buffer, patienceMs + Math.ceil(size / BYTES_PER_MS + rows / ROWS_PER_MS));
  if (objects.length !== rows) throw new Error(`it announces ${rows} rows and holds ${objects.length}`);
  return tabulate(objects.map((values, index) => ({ values, place: { file, within: `row ${index + 1}` } })));
}

/** One wrong byte in a page header can send the decoder into an endless loop, and only a thread can be ended. */
async function decodeApart(buffer: ArrayBuffer, limitMs: number): Promise<JsonObject[]> {
  const worker = new Worker(entryPath('parquet-worker'), { workerData: buffer, transferList: [buffer] });
  const signal = AbortSignal.timeout(limitMs);
  try {
    const [objects] = (await once(worker, 'message', { signal })) as [JsonObject[]];
    return objects;
  } catch (error) {
    throw signal.aborted ? new Error('its decoding does not come to an end') : error;
  } finally {
    await worker.terminate();
  }
}
