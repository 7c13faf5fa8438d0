import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { estimate, scopeOf } from '../../main/estimates/estimate.ts';
import { counting, metricsAt } from '../../main/protocols/classifier/measures.ts';
import { binEdges, histogram, rocCurve, thinCurve } from '../../main/stats/curves.ts';
import { aurocOf } from '../../main/stats/ranking.ts';
import { createRandom } from '../../main/stats/random.ts';
import { fixture } from '../support/workspace.ts';

const expected = JSON.parse(readFileSync(fixture('metrics/expected.json'), 'utf8'));
const near = (numbers) => numbers.map((number) => expect.closeTo(number, 12));

describe.each(expected.cases)('as scikit-learn, on $name', (oracle) => {
  const rows = oracle.scores.map((score, row) => ({
    score,
    positive: oracle.labels[row] === 1,
    cluster: oracle.clusters[row],
  }));
  const series = counting({
    scores: oracle.scores,
    isPositive: (row) => rows[row].positive,
    predicted: (row) => rows[row].score >= 0.5,
  });
  const scope = scopeOf({}, [...rows.keys()], (row) => rows[row].cluster);
  const figuresAt = (rate) =>
    Object.fromEntries(metricsAt(rate).map((measure) => [measure.id, estimate(measure, series, scope)]));

  test('figures, each within its interval', () => {
    const { recallAt: _, ...figures } = oracle.figures;
    const ours = figuresAt(0.1);
    for (const [metric, value] of Object.entries({ ...figures, falseAlarmRate: 1 - figures.specificity }))
      expect(ours[metric].value, metric).toBeCloseTo(value, 12);
    expect(ours.recall).toMatchObject({
      k: oracle.confusion.tp,
      n: oracle.confusion.tp + oracle.confusion.fn,
    });
    for (const { value, interval } of Object.values(ours)) {
      expect(interval.low).toBeLessThanOrEqual(value);
      expect(interval.high).toBeGreaterThanOrEqual(value);
      expect(interval.high).toBeGreaterThan(interval.low);
    }
  });

  test.each(expected.rates)('recall at a false-alarm rate of %d', (rate) => {
    expect(figuresAt(rate).recallAtFalseAlarmRate.value).toBeCloseTo(
      oracle.figures.recallAt[expected.rates.indexOf(rate)],
      12,
    );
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
      expect(aurocOf(rows, 5).value).toEqual(
        pairs.length === 0 ? NaN : expect.closeTo(won / pairs.length, 12),
      );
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
  expect(area).toBeCloseTo(aurocOf(rows, 1).value, 2);
  expect(thinCurve([], 0.002)).toEqual([]);
});
