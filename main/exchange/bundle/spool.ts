import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { at } from '../../base/lists.ts';

const BUFFER_BYTES = 1 << 20;

/** Numbered stretches of bytes in a temporary file. It has no name, so it vanishes with its process. */
export class Spool {
  readonly #descriptor: number;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  /** Where each stretch begins, and last where the next will. */
  #starts = new Float64Array(1024);
  #buffered = 0;
  #written = 0;
  length = 0;

  constructor() {
    const file = join(tmpdir(), `rigbook-${randomUUID()}`);
    this.#descriptor = openSync(file, 'wx+', 0o600);
    rmSync(file);
  }

  /** Adds to the open stretch. */
  write(bytes: Uint8Array): void {
    if (this.#buffered + bytes.length > BUFFER_BYTES) this.#flush();
    if (bytes.length > BUFFER_BYTES) return this.#append(bytes);
    this.#buffer.set(bytes, this.#buffered);
    this.#buffered += bytes.length;
  }

  /** Closes the open stretch, and gives its number. */
  endStretch(): number {
    if (this.length + 1 === this.#starts.length)
      this.#starts = new Float64Array(this.#starts.buffer.transfer(2 * this.#starts.byteLength));
    this.#starts[this.length + 1] = this.#written + this.#buffered;
    return this.length++;
  }

  /** Takes the open stretch back. */
  dropStretch(): void {
    this.#flush();
    this.#written = at(this.#starts, this.length);
  }

  /** The stretches from `first` to before `end`, in pieces of at most `most` bytes. */
  *read(first: number, end: number, most = Infinity): Generator<Buffer, undefined> {
    this.#flush();
    const last = at(this.#starts, end);
    for (let position = at(this.#starts, first); position < last; position += most) {
      const piece = Buffer.allocUnsafe(Math.min(most, last - position));
      yield piece.subarray(0, readSync(this.#descriptor, piece, 0, piece.length, position));
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #flush(): void {
    if (this.#buffered > 0) this.#append(this.#buffer.subarray(0, this.#buffered));
    this.#buffered = 0;
  }

  #append(bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length;)
      done += writeSync(this.#descriptor, bytes, done, bytes.length - done, this.#written + done);
    this.#written += bytes.length;
  }
}
