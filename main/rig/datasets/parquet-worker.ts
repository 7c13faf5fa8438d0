import { parentPort, workerData } from 'node:worker_threads';
import { parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { toJson } from './native-values.ts';

parentPort?.postMessage(toJson(await parquetReadObjects({ file: workerData as ArrayBuffer, compressors })));
