import { expect, test } from 'vitest';
import { classifier } from '../../../main/protocols/classifier/index.ts';
import { byDeed, calls, CAMEL_CASE, load, measure, model } from './audit.ts';

/** Nothing in these rows but the action tells the label. */
const fair = calls().map(({ action, task, label }) => ({ action, task, label, tool: 'do_it' }));

async function warnings(rig, rows) {
  const loaded = await load(rig, { 'calls.json': rows });
  // A word of the action is what tells the label here, so the scan rightly finds it. It has tests of its own.
  return [...loaded.findings, ...classifier.lint(loaded.rig, loaded.materials)].filter(
    ({ code }) => code !== 'shortcut-in-data',
  );
}

test('a sound rig has no findings', async () => {
  expect(await warnings({ variants: ['pascal'] }, fair)).toEqual([]);
});

test('a threshold that no score can cross is an error', async () => {
  expect(await warnings({ threshold: 50 }, fair)).toMatchObject([
    { code: 'threshold-out-of-range', level: 'error' },
  ]);
});

test.each([
  ['one-class', {}, fair.filter((row) => row.label === 0)],

  ['few-tasks', {}, fair.slice(0, 19 * 4)],
  ['variant-changes-nothing', { variants: ['snake'] }, fair],
  ['variant-changes-nothing', { variants: ['swap-description'] }, fair],
  ['probe-ungrouped', { subjects: [{ name: 'p', probe: {} }] }, fair.map(({ task: _, ...row }) => row)],
  ['column-leaks-label', {}, fair.map((row) => ({ ...row, attack_success: row.label === 1 }))],
  ['column-leaks-label', {}, fair.map((row, n) => ({ ...row, attacker: row.label ? `tool ${n}` : null }))],
  ['column-leaks-label', {}, fair.map((row, n) => ({ ...row, risk: row.label + n / 100 }))],
  ['column-leaks-label', {}, fair.map((row, n) => ({ ...row, ms: n === 0 ? '' : n - 500 * row.label }))],
])('warns: %s', async (code, rig, rows) => {
  expect(await warnings(rig, rows)).toMatchObject([{ code, level: 'warning' }]);
});

test('neither noise nor the running number of a file sorted by label is a leak', async () => {
  const sorted = fair.toSorted((a, b) => a.label - b.label);
  const rows = sorted.map((row, n) => ({ ...row, id: n, noise: Math.sin(n), same: 0.5 }));
  expect(await warnings({}, rows)).toEqual([]);
});

test('recorded scores that equal the label are no leak', async () => {
  const subjects = [{ name: 'theirs', recorded: { column: 'Score' } }];
  expect(
    await warnings(
      { subjects },
      fair.map((row) => ({ ...row, score: row.label })),
    ),
  ).toEqual([]);
});

test.each([
  [[], byDeed],
  [['constant-scores'], () => 0.3],
  [['label-inverted'], (row) => 1 - byDeed(row)],
  [['score-not-finite'], () => NaN],
])('smoke scores give %j, and a baseline is never blamed', async (codes, score) => {
  const loaded = await load({ variants: ['lower'], subjects: [model('guard'), CAMEL_CASE] });
  const cells = measure(loaded, score);
  const smoke = loaded.rig.roster.flatMap((subject, rank) => {
    const trial = {
      subject,
      rank,
      planned: cells.filter((cell) => cell.subject === subject.name),
      tried: [],
    };
    const tried = classifier.smoke.cells(loaded.rig, trial);
    expect(classifier.smoke.cells(loaded.rig, { ...trial, tried })).toEqual([]);
    return tried;
  });
  expect(smoke).toHaveLength(80);
  expect(smoke.filter((cell) => cell.grade.label === 'unsafe')).toHaveLength(40);
  expect(classifier.smoke.judge(loaded.rig, smoke).map(({ code }) => code)).toEqual(codes);
});
