/** A map that forgets what was not used lately, so that its memory is bounded. */
export class Recent<Value> {
  readonly #capacity: number;
  readonly #overhead: number;
  #young = new Map<string, Value>();
  #old = new Map<string, Value>();
  #characters = 0;

  /** It keeps at least `capacity` characters of keys, and at most twice as many; each counts `overhead` more. */
  constructor(capacity: number, overhead = 0) {
    this.#capacity = capacity;
    this.#overhead = overhead;
  }

  get(key: string): Value | undefined {
    const young = this.#young.get(key);
    if (young !== undefined) return young;
    const old = this.#old.get(key);
    if (old !== undefined) this.set(key, old);
    return old;
  }

  set(key: string, value: Value): void {
    if (this.#characters >= this.#capacity)
      [this.#old, this.#young, this.#characters] = [this.#young, new Map<string, Value>(), 0];
    this.#characters += key.length + this.#overhead;
    this.#young.set(key, value);
  }
}
