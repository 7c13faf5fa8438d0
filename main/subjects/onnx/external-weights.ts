/** Finds the files in which an ONNX graph keeps weights, by walking its protobuf without loading it. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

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

const WINDOW_BYTES = 1 << 16;
const LONGEST_PATH = 4096;

interface Field {
  number: number;
  start: number;
  end: number;
}

type ByteAt = (position: number) => number;

/** Paths relative to the graph's folder, sorted. Throws if the file is no whole protobuf with a graph. */
export function externalWeights(graphPath: string): string[] {
  const file = openSync(graphPath, 'r');
  try {
    const byteAt = windowedReader(file);
    const whole = { number: 0, start: 0, end: fstatSync(file).size };
    if (![...fieldsOf(byteAt, whole)].some(({ number }) => LEADS.model[number] === 'graph'))
      throw new Error('The file holds no graph');
    return [...new Set(locations(byteAt, 'model', whole))].sort();
  } finally {
    closeSync(file);
  }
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

/** The length-delimited fields of a message. */
function* fieldsOf(byteAt: ByteAt, { start, end }: Field): Generator<Field> {
  let position = start;
  const varint = (): number => {
    let value = 0;
    for (let weight = 1; position < end; weight *= 128) {
      const byte = byteAt(position++);
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
    throw new Error('A number is cut off');
  };
  while (position < end) {
    const tag = varint();
    const wireType = tag % 8;
    if (tag < 8 || ![0, 1, 2, 5].includes(wireType)) throw new Error(`No protobuf at byte ${position - 1}`);
    const value = wireType === 0 || wireType === 2 ? varint() : 0;
    const length = { 1: 8, 2: value, 5: 4 }[wireType] ?? 0;
    if (!(position + length <= end)) throw new Error(`The field at byte ${position} is cut off`);
    if (wireType === 2) yield { number: Math.floor(tag / 8), start: position, end: position + length };
    position += length;
  }
}

function textOf(byteAt: ByteAt, { start, end }: Field): string {
  const length = Math.min(end - start, LONGEST_PATH);
  return Buffer.from(Array.from({ length }, (_, index) => byteAt(start + index))).toString();
}

function windowedReader(file: number): ByteAt {
  const window = Buffer.alloc(WINDOW_BYTES);
  let start = -Infinity;
  return (position) => {
    if (position < start || position >= start + WINDOW_BYTES) {
      readSync(file, window, 0, WINDOW_BYTES, position);
      start = position;
    }
    return window.readUInt8(position - start);
  };
}
