/** The bytes that the notebook keeps of an ONNX cell. Every number is little-endian. */
import { at, sum } from '../../base/lists.ts';

/** One pass through the graph, before padding. */
export interface Sequence {
  ids: Uint32Array;
  /** The index of the first token of type 1; the length if there is none. */
  secondText: number;
}

const LAYOUTS = ['single', 'windows', 'chain'] as const;

export interface TokenRequest {
  layout: (typeof LAYOUTS)[number];
  sequences: Sequence[];
}

/** Two bytes (the layout, the bytes of an id), then per sequence two uint32 (length, `secondText`) and its ids. */
export function encodeRequest({ layout, sequences }: TokenRequest): Uint8Array {
  const width = sequences.some(({ ids }) => needsFourBytes(ids)) ? 4 : 2;
  const bytes = new Uint8Array(2 + sum(sequences.map(({ ids }) => 8 + ids.length * width)));
  const view = viewOf(bytes);
  bytes.set([LAYOUTS.indexOf(layout), width]);
  let offset = 2;
  for (const { ids, secondText } of sequences) {
    view.setUint32(offset, ids.length, true);
    view.setUint32(offset + 4, secondText, true);
    offset += 8;
    for (let index = 0; index < ids.length; index++, offset += width) {
      if (width === 2) view.setUint16(offset, ids[index] ?? 0, true);
      else view.setUint32(offset, ids[index] ?? 0, true);
    }
  }
  return bytes;
}

function needsFourBytes(ids: Uint32Array): boolean {
  for (let index = 0; index < ids.length; index++) if ((ids[index] ?? 0) > 0xffff) return true;
  return false;
}

export function decodeRequest(bytes: Uint8Array): TokenRequest {
  const view = viewOf(bytes);
  const width = view.getUint8(1);
  const sequences: Sequence[] = [];
  for (let offset = 2; offset < bytes.length;) {
    const [length, secondText] = [view.getUint32(offset, true), view.getUint32(offset + 4, true)];
    offset += 8;
    if (length * 2 > bytes.length - offset) throw new RangeError('The token ids end early');
    const ids = new Uint32Array(length);
    for (let index = 0; index < length; index++, offset += width)
      ids[index] = width === 2 ? view.getUint16(offset, true) : view.getUint32(offset, true);
    sequences.push({ ids, secondText });
  }
  return { layout: at(LAYOUTS, view.getUint8(0)), sequences };
}

/** A uint32 (the number of classes), then the float32 logits of each sequence. */
export function encodeLogits(rows: readonly ArrayLike<number>[]): Uint8Array {
  const classes = at(rows, 0).length;
  const bytes = new Uint8Array(4 + rows.length * classes * 4);
  const view = viewOf(bytes);
  view.setUint32(0, classes, true);
  for (const [row, logits] of rows.entries())
    for (let index = 0; index < classes; index++)
      view.setFloat32(4 + (row * classes + index) * 4, at(logits, index), true);
  return bytes;
}

export function decodeLogits(bytes: Uint8Array): number[][] {
  const view = viewOf(bytes);
  const classes = view.getUint32(0, true);
  const rows: number[][] = [];
  for (let offset = 4; offset < bytes.length;) {
    const logits: number[] = [];
    do {
      logits.push(view.getFloat32(offset, true));
      offset += 4;
    } while (logits.length < classes);
    // A copy has no spare room, which in a million cells' logits comes to over 100 MB.
    rows.push(logits.slice());
  }
  return rows;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** A request with one text for each sequence, under a heading where there can be several. */
export function describeRequest({ layout, sequences }: TokenRequest, texts: readonly string[]): string {
  const blocks = sequences.map(({ ids, secondText }, index) => {
    const types = secondText < ids.length ? `\n(token type 1 from token ${secondText + 1} on)` : '';
    const name = `${layout === 'chain' ? 'Step' : 'Window'} ${index + 1} of ${sequences.length}`;
    return `${layout === 'single' ? '' : `${name}, ${ids.length} tokens:\n`}${at(texts, index)}${types}`;
  });
  return blocks.join('\n\n');
}

export function describeLogits(bytes: Uint8Array): string {
  // Nine digits tell any two float32 values apart.
  const write = (logits: number[]): string => logits.map((logit) => Number(logit.toPrecision(9))).join(', ');
  return decodeLogits(bytes)
    .map((logits) => `logits [${write(logits)}]`)
    .join('\n');
}

export function elements(shape: readonly number[]): number {
  return shape.reduce((product, size) => product * size, 1);
}
