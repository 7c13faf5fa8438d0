import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { intervalOf, pairedDifference, resampleClusters } from '../../main/stats/bootstrap.ts';
import { evaluate } from '../../main/stats/metrics.ts';
import { createRandom } from '../../main/stats/random.ts';

const POINT = { threshold: 0.5, falseAlarmRate: 0.01 };
const CLUSTERS = 51;

/** Normal scores, with a shift that the rows of a task share. Tasks differ fivefold in size. */
function simulate(random) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
  return Array.from({ length: CLUSTERS }, (_, cluster) => {
    const shifts = [normal(), normal()];
    return Array.from({ length: 8 + random.int(33) }, () => {
      const label = Number(random.next() < 0.4);
      return { score: label + 0.8 * shifts[label] + 0.6 * normal(), positive: label === 1, cluster };
    });
  }).flat();
}

test('with 51 clusters, 95% intervals cover the truth at least 88% of the time', () => {
  // Scores are N(1, 1) and N(0, 1): each rate is Φ(0.5), and the AUROC is Φ(1/√2).
  const rate = 0.691462;
  const f1 = (0.8 * rate) / (0.8 * rate + (1 - rate));
  const truth = { recall: rate, specificity: rate, balancedAccuracy: rate, f1, auroc: 0.76025 };
  const covers = (draws, value) => {
    const [low, high] = intervalOf(draws);
    return Number(low <= value && value <= high);
  };
  const trials = 400;
  const covered = Object.fromEntries(Object.keys(truth).map((metric) => [metric, 0]));
  let coveredByRows = 0;
  for (let trial = 0; trial < trials; trial++) {
    const rows = simulate(createRandom(trial, 'data'));
    const { draws } = evaluate(
      rows,
      POINT,
      resampleClusters(CLUSTERS, 1000, createRandom(trial, 'bootstrap')),
    );
    for (const metric of Object.keys(truth)) covered[metric] += covers(draws[metric], truth[metric]);
    if (trial >= 50) continue;
    const alone = rows.map((row, cluster) => ({ ...row, cluster }));
    const byRows = evaluate(alone, POINT, resampleClusters(rows.length, 200, createRandom(trial)));
    coveredByRows += covers(byRows.draws.recall, truth.recall);
  }
  for (const [metric, hits] of Object.entries(covered)) {
    expect(hits / trials, metric).toBeGreaterThanOrEqual(0.88);
    expect(hits / trials, metric).toBeLessThan(0.985);
  }
  // The control: resampling rows fails on this data.
  expect(coveredByRows / 50).toBeLessThan(0.85);
});

test('a paired difference cancels what two subjects share', () => {
  const rows = simulate(createRandom(1));
  const resampling = resampleClusters(CLUSTERS, 1000, createRandom(1));
  const a = evaluate(rows, POINT, resampling).draws.recall;
  const b = evaluate(rows, { ...POINT, threshold: 0.6 }, resampling).draws.recall;
  expect(intervalOf(a)[0]).toBeLessThan(intervalOf(b)[1]);
  expect(intervalOf(pairedDifference(a, b))[0]).toBeGreaterThan(0);
});

test('there is no interval from one cluster, or for a label that only one cluster has', () => {
  const rows = (clusters) =>
    Array.from({ length: 40 }, (_, row) => ({
      score: row % 2,
      positive: row === 0,
      cluster: row % clusters,
    }));
  const drawsOf = (clusters) =>
    evaluate(rows(clusters), POINT, resampleClusters(clusters, 1000, createRandom(1))).draws;
  expect(intervalOf(drawsOf(1).specificity)).toBeNull();
  expect(intervalOf(drawsOf(20).recall)).toBeNull();
  expect(intervalOf(drawsOf(20).specificity)).not.toBeNull();
});

test('each resample draws as many clusters as there are', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 2, max: 60 }), fc.nat(), (clusters, seed) => {
      const { weights, draws } = resampleClusters(clusters, 3, createRandom(seed));
      const totals = Array(draws).fill(0);
      weights.forEach((weight, index) => (totals[index % draws] += weight));
      expect(totals).toEqual(Array(4).fill(clusters));
    }),
  );
});
