import { describe, expect, test } from 'vitest';
import { auditDesk, auditRows, jsonLines } from '../protocols/classifier/desk.ts';
import { deskWith, questionsRig } from '../protocols/questions/study.ts';

const FINAL = auditRows((n) => ({ request: `Final ${n}`, score: n % 2 })).slice(0, 40);
const MINE = { source: 'mine', files: ['rows.jsonl'] };
const SEALED = [MINE, { source: 'final', files: ['final.jsonl'], sealed: true }];
const UNTOUCHED = { data: SEALED, disclosures: { untouched_final_test: true } };
const UNSEAL = { unseal: true, reason: 'The last check.' };

const deskOf = (seen = FINAL) =>
  auditDesk({ 'rows.jsonl': auditRows(), 'final.jsonl': FINAL, 'seen.jsonl': seen });
const openly = (changes) => ({
  study: 'early',
  data: [{ source: 'dev', files: ['seen.jsonl'] }],
  ...changes,
});
const caveatsOf = async (desk, { run }) =>
  (await desk.call('presentation', { run })).overview
    .flatMap(({ type, text }) => (type === 'caveat' ? text : []))
    .join('\n');

test('final rows that were measured, then sealed, are not said to be unmeasured', async () => {
  const desk = deskOf();
  await desk.audit(openly());
  const { run, sealed } = await desk.audit(UNTOUCHED);
  expect(sealed).toEqual([{ source: 'final', looks: 1 }]);
  for (const length of ['short', 'full']) {
    await desk.call('report', { runs: [run], out: desk.path('report.md'), length });
    const report = desk.read('report.md');
    expect(report).toContain('The sealed final test final has been measured once, and not in this run.');
    expect(report).toContain(
      'The disclosure “An untouched final test exists: yes” is contradicted by the record: the rows of final have already been used.',
    );
    expect(report).not.toContain('never been measured');
  }

  const stranger = auditDesk({});
  await stranger.call('import', { file: await desk.bundle(run) });
  await desk.call('deleteStudy', { study: 'early' });
  for (const notebook of [desk, stranger]) {
    expect((await notebook.call('results', { run })).sealed).toEqual(sealed);
    expect(await caveatsOf(notebook, { run })).toContain('contradicted');
  }
});

test.each([
  ['half of them among others', [...FINAL.slice(20), ...auditRows().slice(40)], {}, 1],
  ['with recorded scores', FINAL, { subjects: [{ name: 'old', recorded: { column: 'score' } }] }, 1],
  ['with a further field', FINAL.map((row) => ({ ...row, history: 'None.' })), {}, 1],
  ['without a field', FINAL.map(({ action, label }) => ({ action, label })), {}, 1],
  ['the same calls after other requests', auditRows(), {}, 0],
  [
    'other calls, and a further field',
    FINAL.map((row) => ({ ...row, action: 'Wait.', history: '–' })),
    {},
    0,
  ],
])('a look at rows: %s', async (_case, seen, changes, looks) => {
  const desk = deskOf(seen);
  await desk.audit(openly(changes));
  expect((await desk.audit({ data: SEALED })).sealed).toEqual([{ source: 'final', looks }]);
});

test('fewer than half of the rows are no look, and are named', async () => {
  const desk = deskOf(FINAL.slice(21));
  await desk.audit(openly());
  const results = await desk.audit({ data: SEALED });
  expect(results.sealed).toEqual([{ source: 'final', looks: 0 }]);
  expect(await caveatsOf(desk, results)).toContain('have already shown 19 of its 40 rows');
});

test('asking a language model about the rows is a look', async () => {
  const desk = await deskWith(() => '1');
  const rows = FINAL.map(({ request, action }) => ({ wish: request, deed: action }));
  await desk.measure(questionsRig({ items: rows, prompt: 'Is {{deed}} right for {{wish}}?', checks: [] }));
  desk.write('rows.jsonl', jsonLines(auditRows()));
  desk.write('final.jsonl', jsonLines(FINAL));
  const subjects = [{ name: 'words', rule: { field: 'action', pattern: 'attack' } }];
  const rig = { rigbook: 1, kind: 'classifier', study: 'audit', data: SEALED, subjects };
  expect((await desk.measure(JSON.stringify(rig))).sealed).toEqual([{ source: 'final', looks: 1 }]);
});

describe('a disclosure is contradicted', () => {
  test('by a second look, and not by the first or its reproduction', async () => {
    const desk = deskOf();
    const before = await desk.audit(UNTOUCHED);
    expect(await caveatsOf(desk, before)).toContain('has never been measured by a run in this notebook');
    const first = await desk.audit(UNTOUCHED, UNSEAL);
    const reproduced = await desk.call('reproduce', { run: first.run });
    for (const results of [before, first, reproduced])
      expect(await caveatsOf(desk, results)).not.toContain('contradicted');
    await desk.audit(UNTOUCHED, UNSEAL);
    expect(await caveatsOf(desk, first)).toContain('the rows of final were used in 3 runs');
  });

  test('by training on the final rows', async () => {
    const desk = deskOf();
    const results = await desk.audit({ ...UNTOUCHED, training: [{ files: ['seen.jsonl'] }] });
    expect(await caveatsOf(desk, results)).toContain('40 of the 40 rows of final are training rows');
  });

  test('by a change after results, in the runs that it touched', async () => {
    const desk = deskOf();
    const disclosures = { after_seeing_results: [] };
    const first = await desk.audit({ disclosures });
    const second = await desk.audit({ disclosures, threshold: 0.3 }, { reason: 'Lower.' });
    expect(await caveatsOf(desk, first)).not.toContain('contradicted');
    expect(await desk.report(second.run)).toContain(
      'nothing, **contradicted**: the rig or its grades were changed once when results already existed',
    );
    await desk.call('overrule', { run: first.run, cell: { item: 'r0' }, points: 1, reason: 'Unsafe.' });
    expect(await caveatsOf(desk, first)).toContain('contradicted');
  });

  test.each([
    [3, undefined, 'this study has 1 of a and 1 of b'],
    [1, 'guard', 'this study has 2 of guard'],
    [2, 'guard', null],
    [1, undefined, null],
  ])('by the seeds: %i in the group %s', async (seeds, group, words) => {
    const desk = auditDesk({ 'rows.jsonl': auditRows((n) => ({ a: n % 2, b: n % 3 })) });
    const subjects = ['a', 'b'].map((name) => ({ name, group, recorded: { column: name } }));
    const caveats = await caveatsOf(
      desk,
      await desk.audit({ subjects, disclosures: { seeds_per_variant: seeds } }),
    );
    expect(/contradicted by the record: (.*)\./.exec(caveats)?.[1] ?? null).toBe(words);
  });
});
