import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import type { JsonObject } from '../../base/json.ts';
import { sum } from '../../base/lists.ts';
import type { Rows } from './grid.ts';
import { tabulate } from './json.ts';
import { checkRowCount, checkSize } from './limits.ts';
import { toJson } from './native-values.ts';

export async function readParquet(bytes: Uint8Array, file: string): Promise<Rows> {
  const { buffer } = new Uint8Array(bytes);
  const metadata = parquetMetadata(buffer);
  checkRowCount(Number(metadata.num_rows), file);
  checkSize(sum(metadata.row_groups.map((group) => Number(group.total_byte_size))), file);
  const objects = await parquetReadObjects({ file: buffer, metadata, compressors });
  return tabulate(
    objects.map((row, index) => ({
      values: toJson(row) as JsonObject,
      place: { file, within: `row ${index + 1}` },
    })),
  );
}
