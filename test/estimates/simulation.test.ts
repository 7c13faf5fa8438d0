// Studies whose truth is known by construction. docs/statistics.md holds the table that this gives.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare, compareOwn } from '../../main/estimates/compare.ts';
import { conclude } from '../../main/estimates/conclude.ts';
import { estimate } from '../../main/estimates/estimate.ts';
import { packagePath } from '../../main/install/layout.ts';
import { passAll } from '../../main/protocols/agent/summarize.ts';
import {
  ACCURACY,
  AUROC,
  BALANCED_ACCURACY,
  counting,
  F1,
  RECALL,
} from '../../main/protocols/classifier/measures.ts';
import { PASSED } from '../../main/protocols/questions/summarize.ts';
import { createRandom } from '../../main/stats/random.ts';
import { scopeOfRows, seriesOf, times } from './series.ts';

const TASKS = [8, 15, 25, 50, 100, 200];
const RATES = [0.5, 0.7, 0.85, 0.95, 0.98];
const SIZES = {
  single: () => 1,
  equal: () => 4,
  unequal: (random) => 1 + Math.floor(12 * random.next() ** 3),
};
const STUDIES = 200;
const POSITIVE = 0.4;

const manual = readFileSync(packagePath('docs/statistics.md'), 'utf8').replace(/ +/g, ' ');
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const expectInManual = (...cells) => expect.soft(manual.split('\n')).toContain(`| ${cells.join(' | ')} |`);

/** Most mistakes fall into a few hard tasks, whose rows pass 3 times in 10. The mean is `rate`. */
const chances = (rate) => [
  [1 - rate, 0.3],
  [rate, 1 - (0.3 * (1 - rate)) / rate],
];
const chanceOfTask = (random, rate) => chances(rate)[Number(random.next() < rate)][1];

/** A score lies evenly on the right or the wrong side of 0.5, so recall, accuracy and AUROC all equal the rate. */
function classifier(subject, rows, key, random) {
  const scores = rows.map((row) => (Number(row.positive === row[key]) + random.next()) / 2);
  const [isPositive, predicted] = [(row) => rows[row].positive, (row) => scores[row] >= 0.5];
  return counting({ subject, variant: 'original', scores, isPositive, predicted });
}

/** Each sort of interval with its truth. The second subject has the first one's answers, reversed in one task of ten. */
function study(random, tasks, rate, sizeOf) {
  const rows = [...Array(tasks).keys()].flatMap((task) => {
    const [chance, isReversed] = [chanceOfTask(random, rate), random.next() < 0.1];
    return Array.from({ length: sizeOf(random) }, () => {
      const first = random.next() < chance;
      return { task, positive: random.next() < POSITIVE, first, second: first !== isReversed };
    });
  });
  const scope = scopeOfRows(rows.length, (row) => rows[row].task);
  const pair = [classifier('a', rows, 'first', random), classifier('b', rows, 'second', random)];
  const other = 0.9 * rate + 0.1 * (1 - rate);
  const f1 = (right) => (2 * POSITIVE * right) / (2 * POSITIVE * right + 1 - right);
  const passes = Array.from({ length: tasks }, () => {
    const [chance, n] = [chanceOfTask(random, rate), 2 + sizeOf(random)];
    return { k: times(n, 0).filter(() => random.next() < chance).length, n, open: 0, planned: n };
  });
  const agent = { subject: 'a', variant: 'original', counts: () => (task) => passes[task] };
  return {
    Share: [estimate(ACCURACY, pair[0], scope), rate],
    Recall: [estimate(RECALL, pair[0], scope), rate],
    'Balanced accuracy': [estimate(BALANCED_ACCURACY, pair[0], scope), rate],
    F1: [estimate(F1, pair[0], scope), f1(rate)],
    AUROC: [estimate(AUROC, pair[0], scope), rate],
    'pass^3': [
      estimate(passAll(3), agent, scopeOfRows(tasks)),
      chances(rate).reduce((all, [share, chance]) => all + share * chance ** 3, 0),
    ],
    'Difference of shares': [compare(ACCURACY, [pair], scope), rate - other],
    'Difference of balanced accuracies': [compare(BALANCED_ACCURACY, [pair], scope), rate - other],
    'Difference of F1': [compareOwn(F1, pair, scope, () => true), f1(rate) - f1(other)],
    'Difference of AUROC': [compareOwn(AUROC, pair, scope, () => true), rate - other],
  };
}

test('each sort of interval holds the truth 94% of the time on average, and nowhere below 90%', () => {
  const coverage = {};
  let narrowest = 1;
  for (const [shape, sizeOf] of Object.entries(SIZES)) {
    for (const [tasks, rate] of TASKS.flatMap((tasks) => RATES.map((rate) => [tasks, rate]))) {
      const [random, held] = [createRandom(1, shape, tasks, rate), {}];
      for (let trial = 0; trial < STUDIES; trial++) {
        for (const [sort, [{ interval }, truth]] of Object.entries(study(random, tasks, rate, sizeOf))) {
          // A sample may lack one of the labels.
          if (!interval) continue;
          (held[sort] ??= []).push(Number(interval.low <= truth && truth <= interval.high));
          narrowest = Math.min(narrowest, interval.high - interval.low);
        }
      }
      for (const [sort, all] of Object.entries(held)) (coverage[sort] ??= []).push(mean(all));
    }
  }
  expect(narrowest).toBeGreaterThan(0.01);
  for (const [sort, all] of Object.entries(coverage)) {
    expect.soft(mean(all), sort).toBeGreaterThanOrEqual(0.94);
    expect.soft(Math.min(...all), sort).toBeGreaterThanOrEqual(0.9);
    expectInManual(sort, percent(mean(all)), percent(Math.min(...all)));
  }
});

test("on independent rows, no interval of a share is over 1.25 times as wide as Wilson's", () => {
  const z = 1.959964;
  const ratios = TASKS.flatMap((n) =>
    Array.from({ length: n + 1 }, (_, k) => {
      const { low, high } = estimate(PASSED, seriesOf('a', times(k, 1, n - k, 0)), scopeOfRows(n)).interval;
      const wilson = (2 * z * Math.sqrt((k * (n - k)) / n + z ** 2 / 4)) / (n + z ** 2);
      return (high - low) / wilson;
    }),
  );
  expect(Math.max(...ratios)).toBeLessThanOrEqual(1.25);
  expect(manual).toContain(`at most ${Math.max(...ratios).toFixed(2)} times as wide`);
});

/** The share of studies in which something holds of the claims. `rowsOf` gives each subject's rows. */
function shareOfStudies(studies, rowsOf, holds, options = {}) {
  const random = createRandom(2);
  const found = Array.from({ length: studies }, () => {
    const all = rowsOf(random);
    const series = all.map((rows, index) => seriesOf(`m${index}`, rows));
    const scopes = [scopeOfRows(all[0].length, options.taskOf)];
    return Number(holds(conclude({ measures: [PASSED], series, scopes, ...options }).estimated.claims, all));
  });
  return mean(found);
}

const drawn = (random, chancesOfRows) => chancesOfRows.map((chance) => Number(random.next() < chance));
const any = (verdict) => (claims) => claims.some((claim) => claim.verdict === verdict);

test('among 2 to 20 equal subjects, at most 6% of studies claim a better one', () => {
  for (const subjects of [2, 7, 20]) {
    const errors = [
      [30, 1],
      [100, 1],
      [30, 4],
    ].map(([tasks, size]) => {
      // Each subject has hard tasks of its own.
      const rowsOf = (random) =>
        times(subjects, 0).map(() =>
          drawn(
            random,
            times(tasks, 0).flatMap(() => times(size, chanceOfTask(random, 0.6))),
          ),
        );
      return shareOfStudies({ 2: 1000, 7: 250, 20: 100 }[subjects], rowsOf, any('better'), {
        taskOf: (row) => Math.floor(row / size),
      });
    });
    expect.soft(Math.max(...errors)).toBeLessThanOrEqual(0.06);
    expectInManual(
      `${subjects} equal subjects: one is called better`,
      `at most ${percent(Math.max(...errors))}`,
    );
  }
});

test('a true lead of 20 points on 100 rows is found as often as by the exact test', () => {
  const rowsOf = (random) => [0.7, 0.5].map((rate) => drawn(random, times(100, rate)));
  const byMcNemar = (_claims, [a, b]) => {
    const [wins, losses] = [1, -1].map((sign) => a.filter((one, row) => one - b[row] === sign).length);
    let [term, tail] = [1, 0];
    for (let count = 0; count <= losses; count++)
      [tail, term] = [tail + term, (term * (wins + losses - count)) / (count + 1)];
    return (2 * tail) / 2 ** (wins + losses) <= 0.05;
  };
  const [ours, exact] = [any('better'), byMcNemar].map((holds) => shareOfStudies(1000, rowsOf, holds));
  expect(Math.abs(ours - exact)).toBeLessThanOrEqual(0.05);
  expectInManual(
    'A lead of 20 points on 100 rows is found',
    `${percent(ours)}; by McNemar's exact test, ${percent(exact)}`,
  );
});

test('at a true difference of the margin, at most 5% of studies say "same"', () => {
  // The second subject loses some rows and wins some others; it is hardest where it wins none.
  const errors = [60, 90, 150, 300].flatMap((rows) =>
    [0, 0.03].map((wins) => {
      const rowsOf = (random) => {
        const lots = times(rows, 0).map(() => random.next());
        return [lots.map((lot) => Number(lot > wins)), lots.map((lot) => Number(lot < 0.95 - wins))];
      };
      return shareOfStudies(1000, rowsOf, any('same'), { margin: 0.05 });
    }),
  );
  expect(Math.max(...errors)).toBeLessThanOrEqual(0.05);
  expectInManual(
    'Subjects that differ by the margin are called the same',
    `at most ${percent(Math.max(...errors))}`,
  );
  const alike = (random) => times(2, drawn(random, times(200, 0.7)));
  expect(shareOfStudies(5, alike, any('same'), { margin: 0.05 })).toBe(1);
});
