/** Walks a protobuf file without loading it, and writes single fields. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

const WINDOW_BYTES = 1 << 16;
const LONGEST_TEXT = 4096;

export interface Field {
  number: number;
  /** Where its tag stands. Its content runs from `start` to `end`. */
  tag: number;
  start: number;
  end: number;
}

export type ByteAt = (position: number) => number;

export function readProtobuf<T>(path: string, read: (byteAt: ByteAt, whole: Field, file: number) => T): T {
  const file = openSync(path, 'r');
  try {
    return read(windowedReader(file), { number: 0, tag: 0, start: 0, end: fstatSync(file).size }, file);
  } finally {
    closeSync(file);
  }
}

/** The length-delimited fields of a message. */
export function* fieldsOf(byteAt: ByteAt, { start, end }: Field): Generator<Field> {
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
    const [opening, tag] = [position, varint()];
    const wireType = tag % 8;
    if (tag < 8 || ![0, 1, 2, 5].includes(wireType)) throw new Error(`No protobuf at byte ${position - 1}`);
    const value = wireType === 0 || wireType === 2 ? varint() : 0;
    const length = { 1: 8, 2: value, 5: 4 }[wireType] ?? 0;
    if (!(position + length <= end)) throw new Error(`The field at byte ${position} is cut off`);
    if (wireType === 2)
      yield { number: Math.floor(tag / 8), tag: opening, start: position, end: position + length };
    position += length;
  }
}

export function textOf(byteAt: ByteAt, { start, end }: Field): string {
  const length = Math.min(end - start, LONGEST_TEXT);
  return Buffer.from(Array.from({ length }, (_, index) => byteAt(start + index))).toString();
}

/** Finds a message's fields of one number, as they are or as texts. */
export function lookupsBy(byteAt: ByteAt): {
  within: (message: Field, number: number) => Field[];
  texts: (message: Field, number: number) => string[];
} {
  const within = (message: Field, number: number): Field[] =>
    [...fieldsOf(byteAt, message)].filter((field) => field.number === number);
  return {
    within,
    texts: (message, number) => within(message, number).map((field) => textOf(byteAt, field)),
  };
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

function varintBytes(value: number): Buffer {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

export function numberField(field: number, value: number): Buffer {
  return Buffer.concat([varintBytes(field * 8), varintBytes(value)]);
}

/** A text, or a message made of these parts. */
export function bytesField(field: number, parts: string | readonly Buffer[]): Buffer {
  const content = typeof parts === 'string' ? Buffer.from(parts) : Buffer.concat(parts);
  return Buffer.concat([varintBytes(field * 8 + 2), varintBytes(content.length), content]);
}
