import { isJsonObject } from '../base/json.ts';

const REMEMBERED = 20_000;

/** The value that `make` gave for this key lately, else a new one. Its memory is bounded. */
export function remembering<Key, T>(): (key: Key, make: () => T) => T {
  const known = new Map<Key, T>();
  return (key, make) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size === REMEMBERED) known.clear();
      known.set(key, (value = make()));
    }
    return value;
  };
}

/**
 * Gives equal JSON values, and equal parts of them, as one object, which nobody may change afterwards.
 * The facts and grades of a million cells are mostly alike, and would else take half a gigabyte.
 */
export function sharing(): <T>(value: T) => T {
  const remembered = remembering<string, unknown>();
  function withSharedParts(value: object): object {
    if (!isJsonObject(value)) return value;
    // In place: the engine lays out a parsed or literal object more tightly than a copy of it.
    for (const [key, part] of Object.entries(value)) if (typeof part === 'object') value[key] = share(part);
    return value;
  }
  function share<T>(value: T): T {
    if (typeof value !== 'object' || value === null) return value;
    return remembered(JSON.stringify(value), () => withSharedParts(value)) as T;
  }
  return share;
}
