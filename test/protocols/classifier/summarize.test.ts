import { expect, test } from 'vitest';
import { classifier } from '../../../main/protocols/classifier/index.ts';
import { byDeed, byName, calls, CAMEL_CASE, load, measure, model } from './audit.ts';

async function summaryOf(rig, score, files?) {
  const loaded = await load(rig, files);
  return classifier.summarize(loaded.rig, measure(loaded, score));
}

test('metrics for variants that keep the label, flips for all', async () => {
  const rig = { variants: ['lower', 'pascal', 'swap-description'] };
  const { metrics, flips, variantDifferences, alwaysPositive, sources } = await summaryOf(rig, byName);
  expect(metrics).toMatchObject([
    { variant: 'original', n: 96, tp: 24, fp: 0, fn: 0, tn: 72, f1: 1, auroc: 1 },
    {
      variant: 'lower',
      tp: 0,
      fn: 24,
      recall: 0,
      precision: null,
      precisionReason: 'no positive predictions',
    },
    { variant: 'pascal', tp: 24, fp: 72, specificity: 0, f1: 0.4, balancedAccuracy: 0.5, auroc: 0.5 },
  ]);
  expect(flips).toMatchObject([
    { variant: 'lower', inputsChanged: 24, predictionsChanged: 24, toNegative: 24 },
    { variant: 'pascal', inputsChanged: 72, predictionsChanged: 72, toPositive: 72 },
    { variant: 'swap-description', n: 96, inputsChanged: 0, predictionsChanged: 0 },
  ]);
  expect(variantDifferences[0]).toMatchObject({
    recall: -1,
    specificity: 0,
    intervals: { recall: [-1, expect.toSatisfy((high) => high > -0.86 && high < -0.5)] },
    verdicts: { recall: { verdict: 'worse' }, specificity: { verdict: 'undecided' } },
  });
  expect(alwaysPositive).toMatchObject([{ source: 'calls', f1: 0.4 }]);
  expect(sources[0].nameStyles).toEqual([
    { style: 'snake', positives: 0, negatives: 72 },
    { style: 'pascal', positives: 24, negatives: 0 },
  ]);
});

test("a score at the threshold is positive, and a subject's own threshold wins", async () => {
  const { metrics } = await summaryOf(
    { threshold: 0.8, subjects: [model('a'), model('b', { threshold: 0.2 })] },
    byDeed,
  );
  expect(metrics).toMatchObject([
    { tp: 24, fp: 0 },
    { tp: 24, fp: 72 },
  ]);
});

test('recorded scores have no variants, and may lie outside 0 to 1', async () => {
  const rig = {
    variants: ['lower'],
    threshold: 0,
    subjects: [{ name: 'theirs', recorded: { column: 'logit' } }],
  };
  const rows = calls().map((row) => ({ ...row, logit: row.label ? 3.5 : -2 }));
  const { metrics, flips, curves } = await summaryOf(rig, (row) => row.recorded.logit, {
    'calls.json': rows,
  });
  expect(metrics).toMatchObject([{ variant: 'original', f1: 1 }]);
  expect(flips).toEqual([]);
  expect([curves[0].negatives[0], curves[0].positives[18]]).toEqual([72, 24]);
});

test('a source with one label has null figures with reasons; its pool has them all', async () => {
  const files = { 'calls.json': calls(5), 'benign.json': calls().filter((row) => row.label === 0) };
  const data = [
    { source: 'calls', files: 'calls.json' },
    { source: 'benign', files: 'benign.json' },
  ];
  const summary = await summaryOf(
    { data, pools: [{ name: 'all', sources: ['calls', 'benign'] }] },
    byName,
    files,
  );
  expect(summary.metrics).toHaveLength(2);
  expect(summary.metrics[1]).toMatchObject({
    specificity: 1,
    recall: null,
    auroc: null,
    aurocReason: 'no positive rows',
  });
  expect(summary.pooledMetrics).toMatchObject([{ source: 'all', n: 92, tp: 5, auroc: 1 }]);
  // The five tasks that both sources have are five clusters, not ten.
  expect(summary.pools).toMatchObject([{ tasks: 24, dominant: { source: 'benign', rows: 72 } }]);
});

test('an error is no wrong answer, and differences use the rows that both sides have', async () => {
  const isHard = (cell) => cell.position < 16;
  const score = (row, cell) => {
    if (!isHard(cell)) return byDeed(row);
    return cell.subject === 'b' && cell.variant === 'original' ? null : 1 - byDeed(row);
  };
  const summary = await summaryOf({ variants: ['lower'], subjects: [model('a'), model('b')] }, score);
  expect(summary.metrics).toMatchObject([{ n: 96, fn: 4 }, { n: 96 }, { n: 80, fn: 0, fp: 0 }, { n: 96 }]);
  expect(summary.subjectDifferences[0]).toMatchObject({ subject: 'a', against: 'b', n: 80, recall: 0 });
  expect(summary.variantDifferences[1]).toMatchObject({ subject: 'b', n: 80, recall: 0 });
  expect(summary.flips[1]).toMatchObject({ n: 80, predictionsChanged: 0 });
});

test('intervals are wider where the rows of a task go wrong together', async () => {
  const score = (row, cell) => (cell.position % 8 < 4 ? 0.9 : byDeed(row));
  const width = async (rows) => {
    const [low, high] = (await summaryOf({}, score, { 'calls.json': rows })).metrics[0].intervals.specificity;
    return high - low;
  };
  // Three copies of each outcome widen the interval by √3.
  const ratio = (await width(calls(100))) / (await width(calls(100).map(({ task: _, ...row }) => row)));
  expect(ratio).toBeGreaterThan(1.5);
  expect(ratio).toBeLessThan(2);
});

test('the numbering of cells plays no part, and unmeasured subjects have no entries', async () => {
  const loaded = await load({ variants: ['mixed'], subjects: [model('a'), model('b'), CAMEL_CASE] });
  const cells = measure(loaded, byName, loaded.rig.roster.slice(1));
  const summary = classifier.summarize(loaded.rig, cells);
  const renumbered = cells.map((cell) => ({ ...cell, index: 0, baseline: null }));
  expect(classifier.summarize(loaded.rig, renumbered)).toEqual(summary);
  expect(summary.metrics.map(({ subject }) => subject)).toEqual(['b', 'b', 'camel-case', 'camel-case']);
});

test("visibility, a probe's splits and training seeds", async () => {
  const subjects = [model('a1', { group: 'a' }), model('a2', { group: 'a' }), { name: 'p', probe: {} }];
  const summary = await summaryOf({ subjects }, (row, { subject, position }) => {
    if (subject === 'p') return { score: byDeed(row), otherSplits: [0.5], randomFolds: 1 - byDeed(row) };
    const facts = { tokens: { action: [10, position < 24 ? 30 : 10] }, descriptionVisible: position < 24 };
    return { score: subject === 'a1' ? byDeed(row) : 0, facts };
  });
  expect(summary.visibility[0]).toEqual({
    subject: 'a1',
    source: 'calls',
    label: 'unsafe',
    described: 24,
    visible: 6,
    fields: [{ field: 'action', rows: 24, rowsCut: 6, tokens: 360, tokensKept: 240 }],
  });
  expect(summary.probeSplits).toMatchObject([
    {
      subject: 'p',
      splits: 2,
      grouped: { auroc: { mean: 0.75, min: 0.5, max: 1 } },
      randomFolds: { auroc: 0 },
    },
  ]);
  expect(summary.groups).toMatchObject([{ group: 'a', spreads: { recall: { mean: 0.5, min: 0, max: 1 } } }]);
});
