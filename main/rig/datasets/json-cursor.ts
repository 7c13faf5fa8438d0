import type { Place } from '../../base/errors.ts';
import { invalidJson, scanObject, type ScannedObject } from './json-scan.ts';
import { lineCounter } from './lines.ts';

/** A place in JSON text that comes in pieces. It holds only the piece that it stands in. */
export class JsonCursor {
  readonly #file: string;
  readonly #pieces: Iterator<string>;
  #text = '';
  #offset = 0;
  #lineAt = lineCounter('');

  constructor(pieces: Iterable<string>, file: string) {
    this.#file = file;
    this.#pieces = pieces[Symbol.iterator]();
  }

  place(): Place {
    return { file: this.#file, line: this.#lineAt(this.#offset) };
  }

  /** Skips white space and gives the next character; undefined at the end. */
  peek(): string | undefined {
    const space = /\s*/y;
    do {
      space.lastIndex = this.#offset;
      space.test(this.#text);
      this.#offset = space.lastIndex;
    } while (this.#offset === this.#text.length && this.#readOn());
    return this.#text[this.#offset];
  }

  /** Passes `character` if it comes next. */
  take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.#offset++;
    return true;
  }

  /** Passes the object that opens here. */
  object(place: Place, mayWrap: boolean): ScannedObject {
    for (;;) {
      const scanned = scanObject(this.#text, this.#offset, place, mayWrap);
      if (scanned) {
        this.#offset = scanned.end;
        return scanned;
      }
      if (!this.#readOn()) throw invalidJson('the object that begins here is not closed', place);
    }
  }

  /** At least doubles what lies ahead, so that a long object is not scanned anew for every piece. */
  #readOn(): boolean {
    const rest = this.#text.slice(this.#offset);
    let more = '';
    while (more.length <= rest.length) {
      const piece = this.#pieces.next();
      if (piece.done) break;
      more += piece.value;
    }
    if (more === '') return false;
    const line = this.#lineAt(this.#offset);
    [this.#text, this.#offset] = [rest + more, 0];
    this.#lineAt = lineCounter(this.#text, line);
    return true;
  }
}
