import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { shareOf } from '../../main/stats/intervals.ts';
import { holmLevel, signFlipP } from '../../main/stats/significance.ts';

const differences = fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 1, maxLength: 11 });
const total = (numbers) => numbers.reduce((a, b) => a + b, 0);

test('the p is the share of all ways to flip the signs that sum at least as high', async () => {
  await fc.assert(
    fc.property(differences, (all) => {
      fc.pre(total(all) > 0);
      const sums = all.reduce((before, one) => before.flatMap((sum) => [sum + one, sum - one]), [0]);
      const expected = sums.filter((sum) => sum >= total(all)).length / sums.length;
      expect(signFlipP(Float64Array.from(all, (one) => one / 7))).toBeCloseTo(expected, 6);
    }),
  );
});

test('raising a difference never raises the p, so the worst outcome of unfinished cells covers all others', async () => {
  await fc.assert(
    fc.property(differences, fc.nat(), (all, place) => {
      const raised = all.with(place % all.length, Math.min(6, all[place % all.length] + 1));
      expect(signFlipP(Float64Array.from(raised))).toBeLessThanOrEqual(
        signFlipP(Float64Array.from(all)) + 1e-6,
      );
    }),
  );
});

test('on thousands of tasks of unequal size, the p is that of the normal curve', () => {
  // A sum of 200 on 4,000 tasks with a variance of 10,000 lies two deviations out.
  const all = [2, -2, 1, -1].flatMap((size, index) => Array([1030, 970, 1040, 960][index]).fill(size));
  expect(signFlipP(Float64Array.from(all))).toBeCloseTo(0.023, 3);
});

test("Holm's rule holds the smallest p against 5% / m, the next against 5% / (m − 1), and stops at the first miss", () => {
  const tests = (...all) => all.map((p) => ({ p, differing: 50 }));
  expect(holmLevel(tests(0.01, 0.04, 0.03, 0.005))).toBe(0.025);
  expect(holmLevel(tests(0.02, 0.02, 0.02))).toBe(0.05 / 3);
  expect(holmLevel([...tests(0.04), { p: 0.0625, differing: 5 }])).toBe(0.05);
});

// Newcombe (1998), "Two-sided confidence intervals for the single proportion", method 5.
test.each([
  [81, 263, 0.2527, 0.3676],
  [15, 148, 0.0578, 0.1617],
  [0, 20, 0, 0.1684],
  [1, 29, 0.0009, 0.1776],
])("%d of %d independent rows have Clopper and Pearson's interval", (k, n, low, high) => {
  const { interval } = shareOf(new Float64Array(n).fill(1, 0, k), new Float64Array(n).fill(1));
  expect(interval).toEqual({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

test('repeats that are copies narrow no interval', () => {
  const of = (passes) =>
    shareOf(new Float64Array(20).fill(passes, 0, 15), new Float64Array(20).fill(passes)).interval;
  expect(of(10)).toEqual({ low: expect.closeTo(of(1).low, 9), high: expect.closeTo(of(1).high, 9) });
});
