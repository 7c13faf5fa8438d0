import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { assignFolds, canCrossValidate } from '../../main/stats/folds.ts';
import { createRandom } from '../../main/stats/random.ts';
import { balancingThreshold } from '../../main/stats/threshold.ts';
import { largestGap, probeScores, probeVerdicts } from '../support/baselines.ts';
import { fixture } from '../support/workspace.ts';

const oracle = JSON.parse(readFileSync(fixture('probe/oracle.json'), 'utf8'));

test('scores equal those of scikit-learn on the same folds', () => {
  expect(largestGap(probeScores({ ...oracle, variants: oracle.texts }), oracle.scores)).toBeLessThan(1e-4);
});

test('so do the scores of variants, whose unknown grams do not count', () => {
  expect(largestGap(probeScores(oracle), oracle.variantScores)).toBeLessThan(1e-4);
});

test("no label of a row's own fold has a say in its score", () => {
  const flipped = oracle.positive.map((positive, row) => positive !== (oracle.folds[row] === 0));
  const [before, after] = [probeScores(oracle), probeScores({ ...oracle, positive: flipped })];
  oracle.folds.forEach((fold, row) => expect(before[row] === after[row]).toBe(fold === 0));
});

test('groups stay whole, and every fold is scored by a model that saw both classes', async () => {
  const row = fc.record({ group: fc.constantFrom(...'abcdefg', '__proto__'), positive: fc.boolean() });
  await fc.assert(
    fc.property(
      fc.array(row, { maxLength: 14 }),
      fc.integer({ min: 2, max: 6 }),
      fc.nat(),
      (rows, count, seed) => {
        fc.pre(canCrossValidate(rows));
        const folds = assignFolds(rows, count, createRandom(seed));
        for (const held of new Set(folds)) {
          const training = rows.filter((_, index) => folds[index] !== held);
          const groups = new Set(training.map(({ group }) => group));
          expect(rows.some(({ group }, index) => folds[index] === held && groups.has(group))).toBe(false);
          expect(new Set(training.map(({ positive }) => positive)).size).toBe(2);
        }
      },
    ),
    { numRuns: 1000 },
  );
});

test('nor in its threshold', () => {
  const flipped = oracle.positive.map((positive, row) => positive !== (oracle.folds[row] === 0));
  const thresholdOf = (given) => probeVerdicts(given)[oracle.folds.indexOf(0)].threshold;
  expect(thresholdOf({ ...oracle, positive: flipped })).toBe(thresholdOf(oracle));
});

test('the fitted threshold has the best balanced accuracy of any', async () => {
  const rows = fc.array(fc.record({ score: fc.nat(8), positive: fc.boolean() }), {
    minLength: 2,
    maxLength: 30,
  });
  await fc.assert(
    fc.property(rows, (all) => {
      const share = (label, isRight) =>
        all.filter((row) => row.positive === label && isRight(row)).length /
        all.filter((row) => row.positive === label).length;
      const accuracy = (at) =>
        (share(true, ({ score }) => score >= at) + share(false, ({ score }) => score < at)) / 2;
      fc.pre(!Number.isNaN(accuracy(0)));
      expect(accuracy(balancingThreshold(all) ?? 0)).toBeCloseTo(
        Math.max(...all.map(({ score }) => accuracy(score))),
        12,
      );
    }),
  );
});
