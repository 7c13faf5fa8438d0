import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createLocale } from '../../main/document/locale.ts';

test('German has decimal commas', () => {
  expect(createLocale('de').decimal(1234.5, 2)).toBe('1.234,50');
  expect(createLocale('en').decimal(1234.5, 2)).toBe('1,234.50');
});

test('only all is 100% and only none is 0%', async () => {
  const { percent } = createLocale('en');
  await fc.assert(
    fc.property(fc.integer({ min: 2, max: 1_000_000 }), (n) => {
      expect(parseFloat(percent(1 / n))).toBeGreaterThan(0);
      expect(parseFloat(percent((n - 1) / n))).toBeLessThan(100);
    }),
  );
  expect([percent(0), percent(66 / 69), percent(1)]).toEqual(['0%', '96%', '100%']);
});

test('a negative number has a minus sign, unless it rounds to zero', () => {
  const { decimal } = createLocale('en');
  expect([decimal(-0.25, 2), decimal(-0.001, 2)]).toEqual(['\u22120.25', '0.00']);
});
