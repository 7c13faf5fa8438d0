import { parentPort, workerData } from 'node:worker_threads';
import type { DecoderTask } from './decoder.ts';
import { toJson } from './native-values.ts';

async function decode({ format, buffer }: DecoderTask): Promise<unknown> {
  if (format === 'xlsx') {
    const { default: readWorkbook } = await import('read-excel-file/node');
    return readWorkbook(Buffer.from(buffer), { trim: false });
  }
  const { parquetReadObjects } = await import('hyparquet');
  const { compressors } = await import('hyparquet-compressors');
  return parquetReadObjects({ file: buffer, compressors });
}

parentPort?.postMessage(toJson(await decode(workerData as DecoderTask)));
