import { expect, onTestFinished, test, vi } from 'vitest';
import { questions } from '../../main/protocols/questions/index.ts';
import { haveOtherFigures } from '../../main/superseded/summaries/changed-figures.ts';
import { createDesk, editBundle } from '../support/bundles.ts';
import { fixture } from '../support/workspace.ts';

function newDesk() {
  const desk = createDesk();
  onTestFinished(desk.remove);
  return desk;
}

/** Today's summary gives every model 7 right answers, which no release ever did. */
function changeTodaysSummary() {
  const { summarize } = questions;
  const spy = vi.spyOn(questions, 'summarize').mockImplementation((rig, cells) => {
    const summary = summarize(rig, cells);
    const changed = { passed: 7, rate: 0.25, interval: { low: 0.125, high: 0.5 } };
    return { ...summary, scores: summary.scores.map((score) => ({ ...score, ...changed })) };
  });
  onTestFinished(() => spy.mockRestore());
}

test.each(['article.eln', 'withheld.eln'])(
  "%s of 0.2.0 verifies whatever today's summary says, and is shown by today's",
  async (name) => {
    changeTodaysSummary();
    const desk = newDesk();
    const { runs, verification } = await desk.call('import', { file: fixture('truncated', name) });
    const [run] = runs;
    expect(verification.ok).toBe(true);

    const recorded = await desk.call('results', { run, asRecorded: true });
    expect(recorded.scores[0]).toMatchObject({ subject: 'slow', passed: 10, of: 12, rate: 10 / 12 });
    for (const analysis of [undefined, 1]) {
      const results = await desk.call('results', { run, analysis });
      expect(results.scores[0].passed).toBe(7);
      expect(results.corrected).toBeUndefined();
    }
    await desk.call('report', { runs: [run], out: desk.path('report.md') });
    expect(desk.read('report.md')).toContain('No verdict on a cell changes, but counts or rates do');
    expect(desk.read('report.md')).toContain('As recorded, before the correction');
  },
);

test('an edited figure in an article of 0.2.0 fails', async () => {
  const desk = newDesk();
  const bundle = await editBundle(fixture('truncated', 'article.eln'));
  bundle.editJson('article-figures.json', (figures) => (figures[3].value = 0.7));
  const { message } = await desk.failure('verify', { file: await bundle.save(desk.path('edited.eln')) });
  expect(message).toMatch(/is 0.7, but recomputing gives 0.583/);
});

test('a table that is now headed otherwise, or a value that is now rounded otherwise, fails no old article', async () => {
  const desk = newDesk();
  const bundle = await editBundle(fixture('truncated', 'article.eln'));
  const replace = (file, ...words) =>
    bundle.files.set(bundle.nameOf(file), bundle.files.get(bundle.nameOf(file)).replaceAll(...words));
  const reference = 'sums#scores[row=slow, column="An old heading"]';
  replace('article.md', 'They differ', `{{${reference}}} They differ`);
  bundle.editJson('article-figures.json', (all) => all.push({ line: 12, reference, value: 2, written: '2' }));
  const roundAs = async (before, after) => {
    replace('article.html', before, after);
    replace('article-figures.json', `"${before}"`, `"${after}"`);
    return { file: await bundle.save(desk.path('old.eln')) };
  };
  const { notRecomputed } = await desk.call('verify', await roundAs('0.917', '0.9167'));
  expect(notRecomputed.join()).toContain('The figure 2 in line 12');
  expect((await desk.failure('verify', await roundAs('0.9167', '0.9467'))).message).toContain(
    'lacks the figure',
  );
});

test.each([
  ['speed', (summary) => delete summary.speed],
  ['interval', (summary) => delete summary.scores[0].interval],
])('an analysis of 0.2.0 without its %s fails', async (field, remove) => {
  const desk = newDesk();
  const bundle = await editBundle(fixture('truncated', 'withheld.eln'));
  bundle.editRecords((records) => {
    const analysis = records.find(({ type }) => type === 'analysis');
    analysis.summary = bundle.forgePayload(analysis.summary, (text) => {
      const summary = JSON.parse(text);
      remove(summary);
      return JSON.stringify(summary);
    });
  });
  const { message } = await desk.failure('verify', { file: await bundle.save(desk.path('edited.eln')) });
  expect(message).toContain(`${field} is absent`);
});

test('figures of a later version ask for an update', async () => {
  const desk = newDesk();
  const bundle = await editBundle(fixture('truncated', 'withheld.eln'));
  bundle.editRecords((records) => (records.find(({ type }) => type === 'analysis').summaryVersion = 99));
  const error = await desk.failure('verify', { file: await bundle.save(desk.path('later.eln')) });
  expect(error).toMatchObject({ failure: 'bad-input', message: expect.stringContaining('version 99') });
});

test('only a changed count or rate makes figures corrected ones', () => {
  const [a, b] = [
    { subject: 'a', passed: 1, interval: { low: 0, high: 1 } },
    { subject: 'b', passed: 2, rate: null },
  ];
  const differs = (...scores) => haveOtherFigures({ scores: [a, b] }, { scores, added: 1 });
  expect(differs(b, a)).toBe(false);
  expect(differs({ ...a, interval: { low: 0.1, high: 0.9 }, more: 3 })).toBe(false);
  expect(differs(b, { ...a, passed: 0 })).toBe(true);
  expect(differs(a, { ...b, rate: 0 })).toBe(true);
});
