import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { estimateOf, intervalOf, resampleClusters } from '../../main/stats/bootstrap.ts';
import { binEdges, histogram, rocCurve, thinCurve } from '../../main/stats/curves.ts';
import { asObserved, evaluate, METRICS } from '../../main/stats/metrics.ts';
import { createRandom } from '../../main/stats/random.ts';
import { fixture } from '../support/workspace.ts';

const expected = JSON.parse(readFileSync(fixture('metrics/expected.json'), 'utf8'));
const POINT = { threshold: 0.5, falseAlarmRate: 0.1 };
const near = (numbers) => numbers.map((number) => expect.closeTo(number, 12));

describe.each(expected.cases)('as scikit-learn, on $name', (oracle) => {
  const rows = oracle.scores.map((score, row) => ({
    score,
    positive: oracle.labels[row] === 1,
    cluster: oracle.clusters[row],
  }));
  const byCluster = Array.from({ length: expected.clusters }, (_, cluster) => [
    1,
    ...oracle.resamples.map((counts) => counts[cluster]),
  ]);
  const resampling = {
    clusters: expected.clusters,
    draws: oracle.resamples.length + 1,
    weights: Uint8Array.from(byCluster.flat()),
  };

  test('counts, figures and their intervals', () => {
    const { confusion, draws } = evaluate(rows, POINT, resampling);
    const { recallAt: _, ...figures } = oracle.figures;
    expect(confusion).toEqual(oracle.confusion);
    expect(estimateOf(draws.falseAlarmRate)).toBeCloseTo(1 - figures.specificity, 12);
    for (const [metric, value] of Object.entries(figures)) {
      expect(estimateOf(draws[metric]), metric).toBeCloseTo(value, 12);
      expect(intervalOf(draws[metric]), metric).toEqual(near(oracle.intervals[metric]));
    }
  });

  test.each(expected.rates)('recall at a false-alarm rate of %d', (falseAlarmRate) => {
    const draws = evaluate(rows, { threshold: 0.5, falseAlarmRate }, resampling).draws.recallAtFalseAlarmRate;
    const index = expected.rates.indexOf(falseAlarmRate);
    expect(estimateOf(draws)).toBeCloseTo(oracle.figures.recallAt[index], 12);
    expect(intervalOf(draws)).toEqual(near(oracle.intervals.recallAt[index]));
  });

  test('ROC curve and histogram', () => {
    expect(rocCurve(rows)).toEqual(oracle.roc.map(near));
    expect(histogram(oracle.scores, binEdges(0, 1, 20))).toEqual(oracle.histogram);
  });
});

const anyRows = fc.array(
  fc.record({ score: fc.nat(8).map((step) => step / 8), positive: fc.boolean(), cluster: fc.nat(4) }),
  { maxLength: 60, size: 'max' },
);

test('AUROC is the share of pairs that are ranked rightly, a tie counting half', async () => {
  await fc.assert(
    fc.property(anyRows, (rows) => {
      const pairs = rows.flatMap((a) => rows.flatMap((b) => (a.positive && !b.positive ? [[a, b]] : [])));
      const won = pairs.reduce((total, [a, b]) => total + (1 + Math.sign(a.score - b.score)) / 2, 0);
      const auroc = estimateOf(evaluate(rows, POINT, asObserved(5)).draws.auroc);
      expect(auroc).toBe(pairs.length === 0 ? null : won / pairs.length);
    }),
  );
});

test('a resample gives the figures of its clusters written out', async () => {
  await fc.assert(
    fc.property(anyRows, fc.nat(), (rows, seed) => {
      const resampling = resampleClusters(5, 1, createRandom(seed));
      const repeated = rows.flatMap((row) => Array(resampling.weights[row.cluster * 2 + 1]).fill(row));
      const weighted = evaluate(rows, POINT, resampling).draws;
      const plain = evaluate(repeated, POINT, asObserved(5)).draws;
      for (const metric of METRICS) expect(weighted[metric][1], metric).toBe(plain[metric][0]);
    }),
  );
});

test('a thinned ROC curve keeps its ends and its area', () => {
  const random = createRandom(1);
  const rows = Array.from({ length: 5000 }, (_, row) => ({
    score: random.next() + (row % 2) * random.next(),
    positive: row % 2 === 1,
    cluster: 0,
  }));
  const thin = thinCurve(rocCurve(rows), 0.002);
  const area = thin
    .slice(1)
    .reduce((sum, [x, y], at) => sum + ((x - thin[at][0]) * (y + thin[at][1])) / 2, 0);
  expect(thin.length).toBeLessThan(100);
  expect([...thin[0], ...thin.at(-1)]).toEqual([0, 0, 1, 1]);
  expect(area).toBeCloseTo(estimateOf(evaluate(rows, POINT, asObserved(1)).draws.auroc), 2);
  expect(thinCurve([], 0.002)).toEqual([]);
});
