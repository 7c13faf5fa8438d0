import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom } from '../../main/stats/random.ts';

test('the stream is sfc32, seeded by the SHA-256 of the seed and labels', () => {
  // From an implementation in Python. Stored rigs depend on these values.
  const random = createRandom(1, 'folds', 2);
  expect(Array.from({ length: 4 }, () => random.next() * 2 ** 32)).toEqual([
    3103686062, 3415498353, 228301370, 3793645279,
  ]);
});

test('a shuffle keeps the items and leaves its argument alone', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat()), fc.nat(), (list, seed) => {
      expect(createRandom(seed).shuffle(Object.freeze(list)).toSorted()).toEqual(list.toSorted());
    }),
  );
});

test('every order is about as likely as any other', () => {
  const orders = Array.from({ length: 6000 }, (_, label) => createRandom(1, label).shuffle([1, 2, 3]).join());
  const counts = [...Map.groupBy(orders, (order) => order).values()].map((same) => same.length);
  expect(counts).toHaveLength(6);
  for (const count of counts) expect(Math.abs(count - 1000)).toBeLessThan(120);
});
