/** The item at an index that the caller knows to be in range. */
export function at<T>(list: ArrayLike<T>, index: number): T {
  const item = list[index];
  if (item === undefined) throw new RangeError(`Index ${index} is outside a list of ${list.length}`);
  return item;
}

export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

export function count<T>(items: Iterable<T>, matches: (item: T) => boolean): number {
  let total = 0;
  for (const item of items) if (matches(item)) total++;
  return total;
}

export function distinct<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** At most `most` items, evenly spaced: data is often sorted by kind, so its first rows are all alike. */
export function spread<T>(items: readonly T[], most: number): T[] {
  const length = Math.min(most, items.length);
  return Array.from({ length }, (_, index) => at(items, Math.floor((index * items.length) / length)));
}

export function* inChunks<T>(items: Iterable<T>, size: number): Generator<T[]> {
  let chunk: T[] = [];
  for (const item of items) {
    if (chunk.push(item) < size) continue;
    yield chunk;
    chunk = [];
  }
  if (chunk.length > 0) yield chunk;
}

/** Each stretch of items with one key, without holding it. Read a stretch before asking for the next. */
export function* stretches<T, Key>(
  items: Iterable<T>,
  keyOf: (item: T) => Key,
): Generator<[Key, Iterable<T>]> {
  const rest = items[Symbol.iterator]();
  let next = rest.next();
  function* stretch(key: Key): Generator<T> {
    for (; !next.done && keyOf(next.value) === key; next = rest.next()) yield next.value;
  }
  while (!next.done) {
    const key = keyOf(next.value);
    yield [key, stretch(key)];
    while (!next.done && keyOf(next.value) === key) next = rest.next();
  }
}

export function lazy<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => (result ??= { value: compute() }).value;
}

/** The map's value for the key, which is made and kept if there is none. */
export function keptIn<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}

/** Without what a false condition left in the list. */
export function compact<T>(items: readonly (T | false | 0 | '' | null | undefined)[]): T[] {
  return items.filter((item): item is T => Boolean(item));
}
