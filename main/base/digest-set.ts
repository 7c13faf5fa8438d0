import type { Digest } from './hash.ts';
import { at } from './lists.ts';

/** 128 bits of a digest tell it from any other. */
const WORDS = 4;

/** Numbers digests in the order of their adding. It takes about 30 bytes for each, where a `Set` takes 120. */
export class DigestSet {
  size = 0;
  #keys = new Uint32Array(WORDS * 64);
  /** An open hash table, at most half full, of numbers plus one. */
  #slots = new Uint32Array(128);
  readonly #wanted = new Uint32Array(WORDS);
  readonly #wantedBytes = Buffer.from(this.#wanted.buffer);

  numberOf(digest: Digest): number | null {
    const found = at(this.#slots, this.#slotOf(digest));
    return found === 0 ? null : found - 1;
  }

  /** False if it was there already. */
  add(digest: Digest): boolean {
    if (WORDS * this.size === this.#keys.length) this.#grow();
    const slot = this.#slotOf(digest);
    if (this.#slots[slot] !== 0) return false;
    this.#keys.set(this.#wanted, WORDS * this.size);
    this.#slots[slot] = ++this.size;
    return true;
  }

  #slotOf(digest: Digest): number {
    this.#wanted.fill(0);
    this.#wantedBytes.write(digest, 'hex');
    return this.#probe(this.#wanted);
  }

  /** The slot that holds this key, else the free one where it belongs. */
  #probe(key: Uint32Array): number {
    const mask = this.#slots.length - 1;
    for (let slot = at(key, 0) & mask; ; slot = (slot + 1) & mask) {
      const start = WORDS * (at(this.#slots, slot) - 1);
      if (start < 0 || key.every((word, offset) => this.#keys[start + offset] === word)) return slot;
    }
  }

  #grow(): void {
    this.#keys = new Uint32Array(this.#keys.buffer.transfer(2 * this.#keys.byteLength));
    this.#slots = new Uint32Array(2 * this.#slots.length);
    for (let number = 0; number < this.size; number++)
      this.#slots[this.#probe(this.#keys.subarray(WORDS * number, WORDS * (number + 1)))] = number + 1;
  }
}
