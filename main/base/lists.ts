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
