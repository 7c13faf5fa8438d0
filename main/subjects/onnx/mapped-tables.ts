/**
 * Most of a multilingual model is its table of token embeddings, of which a study reads few rows. ONNX Runtime holds a
 * graph's own weights twice while it loads them, and once more for each worker. It maps external ones from their file.
 */
import { readSync } from 'node:fs';
import { basename } from 'node:path';
import { bytesField, type Field, lookupsBy, numberField, readProtobuf } from './protobuf.ts';

const LEAST_TABLE_BYTES = 4_000_000;

/** Field numbers from onnx.proto. */
const [GRAPH, NODE, INITIALIZER] = [7, 1, 5];
const [INPUT, OPERATOR] = [1, 4];
const [NAME, RAW_DATA, EXTERNAL_DATA, DATA_LOCATION] = [8, 9, 13, 14];
const EXTERNAL = 1;

/** The same graph, with its large lookup tables declared as external data where they lie in its file. Null if it has none. */
export function withMappedTables(path: string): Uint8Array | null {
  return readProtobuf(path, (byteAt, whole, file) => {
    const { within, texts } = lookupsBy(byteAt);
    const [graph] = within(whole, GRAPH);
    if (!graph) return null;
    const tensors = within(graph, INITIALIZER);
    // Its own external files are found from the graph's name, which may be a link into another folder.
    if (tensors.some((tensor) => within(tensor, EXTERNAL_DATA).length > 0)) return null;
    // Gather copies rows byte by byte, so it does not mind that they lie unaligned.
    const gathered = within(graph, NODE)
      .filter((node) => texts(node, OPERATOR)[0] === 'Gather')
      .map((node) => texts(node, INPUT)[0]);
    const tables = tensors
      .filter((tensor) => gathered.includes(texts(tensor, NAME)[0]))
      .flatMap((tensor) => within(tensor, RAW_DATA).map((data) => ({ tensor, data })))
      .filter(({ data }) => data.end - data.start >= LEAST_TABLE_BYTES);
    if (tables.length === 0) return null;

    /** A message's content with some of its fields replaced. */
    const spliced = (message: Field, changes: [Field, Buffer][]): Buffer[] => {
      let position = message.start;
      const upTo = (end: number): Buffer => {
        const bytes = Buffer.alloc(end - position);
        readSync(file, bytes, 0, bytes.length, position);
        return bytes;
      };
      const parts = changes.flatMap(([field, bytes]) => {
        const before = upTo(field.tag);
        position = field.end;
        return [before, bytes];
      });
      return [...parts, upTo(message.end)];
    };
    const changes = tables.map(({ tensor, data }): [Field, Buffer] => [
      tensor,
      bytesField(INITIALIZER, spliced(tensor, [[data, reference(path, data)]])),
    ]);
    return Buffer.concat(spliced(whole, [[graph, bytesField(GRAPH, spliced(graph, changes))]]));
  });
}

function reference(path: string, { start, end }: Field): Buffer {
  const entries = Object.entries({ location: basename(path), offset: start, length: end - start }).map(
    ([key, value]) => bytesField(EXTERNAL_DATA, [bytesField(1, key), bytesField(2, String(value))]),
  );
  return Buffer.concat([...entries, numberField(DATA_LOCATION, EXTERNAL)]);
}
