/** Writes small ONNX graphs. The field numbers are those of onnx.proto. */

const DATA_TYPES = { float32: 1, int32: 6, int64: 7, bool: 9, float16: 10 } as const;
const IR_VERSION = 8;
const OPSET = 17;

export type DataType = keyof typeof DATA_TYPES;

export interface Port {
  name: string;
  type: DataType;
  /** A name stands for a size that the graph leaves open. */
  shape: readonly (number | string)[];
}

export interface Weight {
  name: string;
  shape: readonly number[];
  values: Float32Array | BigInt64Array;
  /** The file beside the graph that holds the values; the caller writes it. */
  location?: string;
}

export interface GraphNode {
  op: string;
  inputs: readonly string[];
  output: string;
  attributes?: Record<string, number>;
}

export interface GraphSketch {
  inputs: readonly Port[];
  outputs: readonly Port[];
  weights: readonly Weight[];
  nodes: readonly GraphNode[];
}

export function node(
  op: string,
  inputs: readonly string[],
  output: string,
  attributes?: Record<string, number>,
): GraphNode {
  return { op, inputs, output, attributes };
}

export function cast(input: string, output: string, type: DataType): GraphNode {
  return node('Cast', [input], output, { to: DATA_TYPES[type] });
}

export function axis(name: string, index: number): Weight {
  return { name, shape: [1], values: BigInt64Array.of(BigInt(index)) };
}

export function weightBytes({ values }: Weight): Buffer {
  return Buffer.from(values.buffer, values.byteOffset, values.byteLength);
}

export function writeOnnx({ inputs, outputs, weights, nodes }: GraphSketch): Buffer {
  const graph = [
    ...nodes.map((item) => nested(1, nodeFields(item))),
    text(2, 'graph'),
    ...weights.map((weight) => nested(5, weightFields(weight))),
    ...inputs.map((port) => nested(11, portFields(port))),
    ...outputs.map((port) => nested(12, portFields(port))),
  ];
  return Buffer.concat([
    integer(1, IR_VERSION),
    text(2, 'rigbook'),
    nested(7, graph),
    nested(8, [integer(2, OPSET)]),
  ]);
}

function nodeFields({ op, inputs, output, attributes = {} }: GraphNode): Buffer[] {
  const integerType = integer(20, 2);
  return [
    ...inputs.map((input) => text(1, input)),
    text(2, output),
    text(4, op),
    ...Object.entries(attributes).map(([name, value]) =>
      nested(5, [text(1, name), integer(3, value), integerType]),
    ),
  ];
}

function weightFields(weight: Weight): Buffer[] {
  const { name, shape, values, location } = weight;
  const type = values instanceof Float32Array ? DATA_TYPES.float32 : DATA_TYPES.int64;
  const content =
    location === undefined
      ? [nested(9, [weightBytes(weight)])]
      : [nested(13, [text(1, 'location'), text(2, location)]), integer(14, 1)];
  return [...shape.map((size) => integer(1, size)), integer(2, type), text(8, name), ...content];
}

function portFields({ name, type, shape }: Port): Buffer[] {
  const sizes = shape.map((size) => nested(1, [typeof size === 'number' ? integer(1, size) : text(2, size)]));
  return [text(1, name), nested(2, [nested(1, [integer(1, DATA_TYPES[type]), nested(2, sizes)])])];
}

function varint(value: number): Buffer {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

function integer(field: number, value: number): Buffer {
  return Buffer.concat([varint(field * 8), varint(value)]);
}

function nested(field: number, parts: readonly Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  return Buffer.concat([varint(field * 8 + 2), varint(content.length), content]);
}

function text(field: number, value: string): Buffer {
  return nested(field, [Buffer.from(value)]);
}
