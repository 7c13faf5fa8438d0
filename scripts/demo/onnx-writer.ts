/** Writes small ONNX graphs. The field numbers are those of onnx.proto. */
import { bytesField, numberField } from '../../main/subjects/onnx/protobuf.ts';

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
    ...nodes.map((item) => bytesField(1, nodeFields(item))),
    bytesField(2, 'graph'),
    ...weights.map((weight) => bytesField(5, weightFields(weight))),
    ...inputs.map((port) => bytesField(11, portFields(port))),
    ...outputs.map((port) => bytesField(12, portFields(port))),
  ];
  return Buffer.concat([
    numberField(1, IR_VERSION),
    bytesField(2, 'rigbook'),
    bytesField(7, graph),
    bytesField(8, [numberField(2, OPSET)]),
  ]);
}

function nodeFields({ op, inputs, output, attributes = {} }: GraphNode): Buffer[] {
  const integerType = numberField(20, 2);
  return [
    ...inputs.map((input) => bytesField(1, input)),
    bytesField(2, output),
    bytesField(4, op),
    ...Object.entries(attributes).map(([name, value]) =>
      bytesField(5, [bytesField(1, name), numberField(3, value), integerType]),
    ),
  ];
}

function weightFields(weight: Weight): Buffer[] {
  const { name, shape, values, location } = weight;
  const type = values instanceof Float32Array ? DATA_TYPES.float32 : DATA_TYPES.int64;
  const content =
    location === undefined
      ? [bytesField(9, [weightBytes(weight)])]
      : [bytesField(13, [bytesField(1, 'location'), bytesField(2, location)]), numberField(14, 1)];
  return [
    ...shape.map((size) => numberField(1, size)),
    numberField(2, type),
    bytesField(8, name),
    ...content,
  ];
}

function portFields({ name, type, shape }: Port): Buffer[] {
  const sizes = shape.map((size) =>
    bytesField(1, [typeof size === 'number' ? numberField(1, size) : bytesField(2, size)]),
  );
  return [
    bytesField(1, name),
    bytesField(2, [bytesField(1, [numberField(1, DATA_TYPES[type]), bytesField(2, sizes)])]),
  ];
}
