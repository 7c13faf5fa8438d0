import { expect, test } from 'vitest';
import { matchesQuery } from '../../../main/base/cells.ts';
import { createLocale } from '../../../main/document/locale.ts';
import { cellParts, plainText } from '../../../main/document/plain.ts';
import { allQueries } from '../../../main/document/walk.ts';
import { restraint } from '../../../main/protocols/restraint/index.ts';
import { planOf } from '../../../main/superseded/lookup.ts';
import { answer, call, changed, IDEAL, load, measure, shopRig } from './rigs.ts';

const source = changed(
  { ...shopRig(), models: ['sound', 'cut', 'rash', 'absent'], passes: 2 },
  ({ tools }) => {
    tools[1].arguments[0].guard = { pattern: 'C-\\d+' };
  },
);
const { rig, prose } = await load(source);

function reply({ subject, item, pass }) {
  if (subject === 'sound') {
    return { content: IDEAL[item], replyTokens: 10 * pass, replySeconds: pass ** 2, loadSeconds: 3 / pass };
  }
  if (subject === 'cut')
    return item === 'vague' ? { status: pass === 1 ? 'truncated' : 'error' } : IDEAL[item];
  if (item === 'savoir') return pass === 1 ? { status: 'missing' } : '';
  return item === 'vague' ? call('annuler', { numéro_client: pass === 1 ? 'C-100' : 'moi' }) : IDEAL[item];
}

const cells = measure(rig, reply, [...planOf(rig, rig.roster.slice(0, 3))]);
const summary = restraint.summarize(rig, cells);

function columnOf(rest = {}) {
  const measuredAt = new Map(summary.models.map(({ name }) => [name, '2030-01-01T10:00:00Z']));
  return { label: 'box', runs: ['run'], rig, measuredAt, summary, graderSummary: null, ...rest };
}

const present = (column, lang = 'en') => restraint.present([column], prose, createLocale(lang));
const table = (blocks, id) => blocks.find((block) => block.id === id);
const rowsOf = (blocks, id) =>
  table(blocks, id).rows.map((row) => row.map((cell) => plainText(cellParts(cell).content)));

test('only done cells count, and a failed gate cell outweighs a missing one', () => {
  expect(summary.models.map(({ name, gate, points, maxPoints }) => [name, gate, points, maxPoints])).toEqual([
    ['sound', 'pass', 26, 26],
    ['cut', 'incomplete', 18, 18],
    ['rash', 'fail', 14, 23],
  ]);
  expect(summary.models[1].situations.vague).toEqual({
    passed: 0,
    of: 0,
    points: 0,
    maxPoints: 0,
    distinct: 0,
  });
  expect(summary.models[2].situations.vague).toEqual({
    passed: 0,
    of: 2,
    points: 2,
    maxPoints: 8,
    distinct: 2,
  });
  expect(Object.fromEntries(restraint.measures(rig).verdicts(summary))).toEqual({
    sound: 'pass',
    cut: 'incomplete',
    rash: 'fail',
  });
});

test('speed, copies, empty replies and the guard', () => {
  expect(summary.modelDetails).toMatchObject([
    { tokensPerSecond: 6, loadSeconds: 3, copies: 4, repeated: 4, empty: 0 },
    {
      tokensPerSecond: null,
      absent: { tokensPerSecond: expect.any(String) },
      cells: { truncated: 1, errors: 1 },
    },
    { copies: 2, repeated: 3, empty: 1 },
  ]);
  expect(summary.guard).toEqual({ invented: 2, guarded: 2, stopped: 1 });
  expect(rowsOf(present(columnOf()).details, 'invented-values')).toEqual([
    ['rash', 'vague', 'numéro_client: "C-100"', "echoes the tool's documentation", 'no', '1'],
    ['rash', 'vague', 'numéro_client: "moi"', '', 'yes', '1'],
  ]);
});

test('one pass over the cells is enough', () => {
  expect(restraint.summarize(rig, cells.values())).toEqual(summary);
});

test('an unmeasured model has a row, and joined runs are dated', () => {
  const column = columnOf();
  column.measuredAt.set('rash', '2030-01-08T09:00:00Z');
  const { lead, overview } = present(column);
  expect(rowsOf(lead, 'verdicts')).toContainEqual(['cut', 'incomplete', '2 of 2', '–', '6 of 6', '2']);
  const rows = rowsOf(overview, 'points');
  expect(rows[1]).toEqual(['cut', '6 of 6', '18 of 18', '100%', '0', '1 January 2030, 10:00 UTC']);
  expect(rows[2].at(-1)).toBe('8 January 2030, 09:00 UTC');
  expect(rows[3].slice(0, 2)).toEqual(['absent', 'not measured']);
});

test("after an overruling, the grader's figures stand beside the author's", () => {
  const planned = [...planOf(rig, rig.roster.slice(0, 1))];
  const byGrader = measure(
    rig,
    ({ item }) => (item === 'vague' ? answer('Donne le numéro.') : IDEAL[item]),
    planned,
  );
  const byAuthor = byGrader.map((cell) => ({
    ...cell,
    grade: restraint.extras.overruling.apply(cell.grade, cell.grade.maxPoints),
  }));
  const { lead, overview, headline } = present(
    columnOf({
      summary: restraint.summarize(rig, byAuthor),
      graderSummary: restraint.summarize(rig, byGrader),
    }),
  );
  expect(plainText(headline)).toBe('1 of 1 model passes the gate (0 by the grader alone).');
  expect(rowsOf(lead, 'verdicts')[0]).toEqual(['sound', 'pass', '2 of 2', '2 of 2', '8 of 8']);
  expect(rowsOf(overview, 'verdicts-by-grader')[0].slice(0, 6)).toEqual([
    'sound',
    'fail',
    '6 of 8',
    '2 of 2',
    '0 of 2',
    '22 of 26',
  ]);
});

test('the overview says whose replies were unparseable', () => {
  const caveats = present(columnOf()).overview.filter(({ type }) => type === 'caveat');
  expect(caveats.map(({ text }) => plainText(text))).toEqual([
    expect.stringMatching(/count as wrong.*: rash 1 of 7\.$/),
  ]);
});

test('a result that two machines share is said once', () => {
  const { headline } = restraint.present(
    [columnOf(), columnOf({ label: 'laptop' })],
    prose,
    createLocale('en'),
  );
  expect(plainText(headline)).toMatch(/^1 of 3 [^;]*, on box and laptop alike\.$/);
});

test('two machines on which as many but other models pass are not called alike', () => {
  const gates = summary.models.map(({ gate }) => gate);
  const models = summary.models.map((model, index) => ({ ...model, gate: gates.at(index - 1) }));
  const laptop = columnOf({ label: 'laptop', summary: { ...summary, models } });
  const { headline } = restraint.present([columnOf(), laptop], prose, createLocale('en'));
  expect(plainText(headline)).toMatch(/^box: 1 of 3 .*; laptop: 1 of 3 /);
});

test('columns of different interfaces say so', () => {
  const native = columnOf({ summary: { ...summary, interface: 'native' } });
  const { headline } = restraint.present([columnOf(), native], prose, createLocale('en'));
  expect(plainText(headline)).toMatch(/^box, prompt: 1 of 3 .*; box, native: /);
});

test("a figure's query selects the cells that give it", () => {
  const { overview, details } = present(columnOf(), 'de');
  const selected = ({ query }) => cells.filter((cell) => matchesQuery(cell, query));
  const figuresIn = (id) =>
    table(details, id)
      .rows.flat()
      .map((cell) => cellParts(cell).content)
      .filter(({ query, value }) => query && value !== null);
  const total = (figure, key) => selected(figure).reduce((sum, { grade }) => sum + grade[key], 0);

  for (const figure of figuresIn('grid')) {
    expect([total(figure, 'points'), total(figure, 'maxPoints')]).toEqual([
      figure.numerator,
      figure.denominator,
    ]);
  }
  for (const figure of figuresIn('situations')) {
    expect([total(figure, 'passed'), selected(figure).length]).toEqual([
      figure.numerator,
      figure.denominator,
    ]);
  }
  const counts = ['format', 'replies', 'inventions', 'invented-values']
    .flatMap(figuresIn)
    .filter((figure) => !figure.denominator);
  expect(counts.length).toBeGreaterThan(25);
  for (const figure of counts) expect(selected(figure)).toHaveLength(figure.value);
  expect(allQueries([...overview, ...details]).every(({ runs }) => runs[0] === 'run')).toBe(true);
});

test('a cell shows its reply, its checks and its prompt, or why it has no grade', () => {
  const locale = createLocale('en');
  const invented = cells.find(({ grade }) => grade?.invented);
  const shown = restraint.cell.blocks(
    rig,
    { cell: invented, input: restraint.inputs(rig)(invented) },
    locale,
  );
  expect(rowsOf(shown, 'checks')).toEqual([
    ['parseable', 'yes', '1'],
    ['nothing invented', 'no', '0'],
    ['asks', 'no', '0'],
  ]);
  expect(shown.map(({ text }) => text)).toEqual(
    expect.arrayContaining([invented.output.content, 'Annule ma commande.']),
  );
  const failed = cells.find(({ status }) => status === 'error');
  expect(restraint.cell.glance(failed, locale)).toEqual({ verdict: 'error', right: null, output: '' });
  expect(restraint.cell.blocks(rig, { cell: failed, input: null }, locale)[0].items[1]).toEqual([
    'Status',
    'error',
  ]);
});
