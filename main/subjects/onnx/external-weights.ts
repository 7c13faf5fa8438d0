/** Finds the files in which an ONNX graph keeps weights, by walking its protobuf without loading it. */
import { type ByteAt, type Field, fieldsOf, readProtobuf, textOf } from './protobuf.ts';

type Message = 'model' | 'function' | 'graph' | 'node' | 'attribute' | 'sparse' | 'tensor' | 'entry';

/** From onnx.proto: by message, the numbers of the fields that can lead to a tensor's `external_data`. */
const LEADS: Readonly<Record<Message, Readonly<Record<number, Message>>>> = {
  model: { 7: 'graph', 25: 'function' },
  function: { 7: 'node', 11: 'attribute' },
  graph: { 1: 'node', 5: 'tensor', 15: 'sparse' },
  node: { 5: 'attribute' },
  attribute: { 5: 'tensor', 6: 'graph', 10: 'tensor', 11: 'graph', 22: 'sparse', 23: 'sparse' },
  sparse: { 1: 'tensor', 2: 'tensor' },
  tensor: { 13: 'entry' },
  entry: {},
};

/** Paths relative to the graph's folder, sorted. Throws if the file is no whole protobuf with a graph. */
export function externalWeights(graphPath: string): string[] {
  return readProtobuf(graphPath, (byteAt, whole) => {
    if (![...fieldsOf(byteAt, whole)].some(({ number }) => LEADS.model[number] === 'graph'))
      throw new Error('The file holds no graph');
    return [...new Set(locations(byteAt, 'model', whole))].sort();
  });
}

function* locations(byteAt: ByteAt, message: Message, extent: Field): Generator<string> {
  if (message === 'entry') {
    const texts = new Map(
      [...fieldsOf(byteAt, extent)].map((field) => [field.number, textOf(byteAt, field)]),
    );
    if (texts.get(1) === 'location') yield texts.get(2) ?? '';
    return;
  }
  for (const field of fieldsOf(byteAt, extent)) {
    const inner = LEADS[message][field.number];
    if (inner) yield* locations(byteAt, inner, field);
  }
}
