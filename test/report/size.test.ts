import * as fc from 'fast-check';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { drawChart } from '../../main/document/draw/index.ts';
import { createLocale } from '../../main/document/locale.ts';
import { plainText } from '../../main/document/plain.ts';
import { allBlocks } from '../../main/document/walk.ts';
import { qualityChart } from '../../main/protocols/chat/present/speed.ts';
import { boundedPdf, pdfOf } from '../../main/report/formats/paper/pdf.ts';
import { cutText } from '../../main/report/size/cut-text.ts';
import { fitFull } from '../../main/report/size/full.ts';
import { fitShort } from '../../main/report/size/short.ts';
import { documentOf, tableOf } from '../support/documents.ts';
import { createWorkspace } from '../support/workspace.ts';

afterEach(() => vi.unstubAllEnvs());

const en = createLocale('en');
const LONG_NAME = 'hf.co/Some-Lab/Große-Modellfamilie-72B-Instruct-GGUF:Q4_K_M';
const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const share = { figure: '50%', value: 0.5, interval: { low: 0.2, high: 0.8, text: '[20–80]' } };
const words = (count, word = 'Messung') => many(count, () => word).join(' ');
const caveat = (topic, text) => ({ type: 'caveat', text: [{ strong: `${topic}.` }, ` ${text}`] });

const table = (rows, columns, name = 'model') =>
  tableOf(
    ['Model', ...many(columns, (index) => `${name} source ${index}`)],
    many(rows, (index) => [`${name}-${index}`, ...many(columns, () => share)]),
    { note: 'In brackets: the interval.' },
  );

function chart(type, rows, series, name = 'model') {
  const axis = { label: 'Passed' };
  const named = (length, fields) => many(length, (index) => ({ name: `${name}-${index}`, ...fields }));
  const charts = {
    bars: {
      axis,
      categories: many(rows, (index) => `${name}-${index}`),
      series: named(series, { figures: many(rows, () => share) }),
    },
    lines: { x: axis, y: axis, series: named(rows, { points: many(2, (end) => [end, end]) }) },
    histograms: {
      x: axis,
      y: axis,
      edges: [0, 1],
      panels: named(rows, { title: name, series: named(2, { counts: [1] }) }),
    },
  };
  return { type: 'chart', id: type, caption: name, chart: { type, ...charts[type] } };
}

const short = (parts, { lang = 'en', ...opening } = {}) =>
  fitShort(documentOf([], { lang, brief: true, ...opening }), parts, createLocale(lang));

describe('a short report', () => {
  const size = (most) =>
    fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: most }), fc.constant(most));
  const design = fc.record({
    lang: fc.constantFrom('en', 'de'),
    name: fc.constantFrom('m', LONG_NAME, 'W'.repeat(300), words(30)),
    rows: size(200),
    columns: size(70),
    exhibits: size(8),
    type: fc.constantFrom('bars', 'lines', 'histograms'),
    remarks: size(60),
    wordiness: size(900),
  });

  function reportOf({ lang, name, rows, columns, exhibits, type, remarks, wordiness }) {
    const text = `${name} ${words(wordiness)}`;
    const section = (...blocks) => [{ type: 'section', id: 'part', title: 'Teil', blocks }];
    const list = { type: 'list', items: many(remarks, () => text) };
    const quote = { type: 'excerpt', label: name, text: text.replaceAll(' ', '\n') };
    return short(
      [
        many(remarks, (index) => caveat(`Topic ${index % 6}`, text)),
        [{ type: 'paragraph', text }],
        many(exhibits, () =>
          section(table(rows, columns, name), chart(type, rows, columns, name), list),
        ).flat(),
        many(remarks, () => ({ type: 'paragraph', text })),
        section(quote, { type: 'diff', label: name, before: text, after: `Not ${text}` }),
        section({ type: 'paragraph', text }, { ...list }),
        section({ ...list }),
      ].map((part) => structuredClone(part)),
      { lang, title: text, byline: text, headline: words(25, name) },
    );
  }

  test('has at most four pages for any design, by its estimate alone', async () => {
    const largest = { rows: 200, columns: 70, exhibits: 8, remarks: 60, wordiness: 900 };
    await fc.assert(
      fc.asyncProperty(design, async (drawn) => {
        expect((await pdfOf(reportOf(drawn).document)).pages).toBeLessThanOrEqual(4);
      }),
      {
        numRuns: 12,
        endOnFailure: true,
        examples: [
          [{ ...largest, lang: 'de', name: 'W'.repeat(300), type: 'bars' }],
          [
            {
              ...largest,
              lang: 'en',
              name: LONG_NAME,
              type: 'lines',
              rows: 181,
              exhibits: 1,
              remarks: 2,
              wordiness: 2,
            },
          ],
        ],
      },
    );
  });

  test.runIf(process.platform === 'linux')('is cut further where missing fonts lengthen it', async () => {
    const { dir, write, remove } = createWorkspace();
    onTestFinished(remove);
    vi.stubEnv('FONTCONFIG_FILE', write('fonts.conf', `<fontconfig><dir>${dir}</dir></fontconfig>`));
    const report = short([[{ type: 'list', items: many(30, () => words(60, '日本')) }]]);
    expect((await pdfOf(report.document)).pages).toBeGreaterThan(4);
    expect((await boundedPdf(report)).pages).toBeLessThanOrEqual(4);
  });

  test('that fits is left as it is', () => {
    const parts = [[table(30, 4), chart('bars', 8, 2)], [{ type: 'list', items: many(12, () => words(20)) }]];
    expect(short(parts).document.blocks).toEqual(parts.flat());
  });

  test('keeps the first rows and whole groups of columns, and says so', () => {
    const wide = table(300, 60);
    wide.columns.forEach((column, index) => index > 0 && (column.group = `machine ${Math.ceil(index / 4)}`));
    const [cut, drawn] = short([[wide, chart('bars', 300, 1)]]).document.blocks;
    const { length } = cut.columns;
    expect(length % 4).toBe(1);
    expect(cut.rows).toEqual(wide.rows.slice(0, 12).map((row) => row.slice(0, length)));
    expect(plainText(cut.note)).toBe(
      `Cut to the first 12 of 300 rows and the first ${length} of 61 columns. The report as CSV has all. In brackets: the interval.`,
    );
    expect(drawn.chart.categories).toEqual(many(12, (index) => `model-${index}`));
    expect(plainText(drawn.note)).toContain('the first 12 of 300 rows.');
  });

  test('keeps a warning and a point of every topic, and counts the rest', () => {
    const alerts = [
      ...many(200, (index) => caveat('Incomplete', `Run ${index}.`)),
      caveat('Withdrawn', 'Run 200.'),
    ];
    const topics = [...many(200, () => 'amendments'), 'overrules'];
    const list = { type: 'list', items: topics.map((topic, index) => `${topic} ${index}`), topics };
    const { blocks } = short([alerts, [list]]).document;
    const warnings = blocks.slice(0, -1).map(({ text }) => plainText(text));
    expect(warnings.slice(-2)).toEqual([
      'Withdrawn. Run 200.',
      `Further warnings, in the full report: ${202 - warnings.length} (Incomplete).`,
    ]);
    const { items } = blocks.at(-1);
    expect(items.slice(-2)).toEqual([
      'overrules 200',
      `Further points, in the full report: ${202 - items.length} (amendments).`,
    ]);
  });

  test('never shows part of a number', async () => {
    const number = fc.integer({ min: 100_000, max: 999_999 }).map(String);
    const inline = fc.oneof(
      number.map((digits) => ` ${digits} `),
      number.map((figure) => ({ figure, value: 1 })),
      fc.constant(' of '),
    );
    await fc.assert(
      fc.property(
        fc.array(inline, { minLength: 5, maxLength: 30 }),
        fc.integer({ min: 1, max: 100 }),
        (text, most) => {
          const [whole, cut] = [plainText(text), plainText(cutText(text, most))];
          expect(cut.endsWith('[…]')).toBe(whole.length > most);
          for (const digits of cut.match(/\d+/g) ?? []) expect(digits.length % 6).toBe(0);
        },
      ),
    );
  });
});

describe('a full report', () => {
  const history = { type: 'section', id: 'history', title: 'History', blocks: [table(3000, 1)] };
  const results = {
    type: 'section',
    id: 'results',
    title: 'Results',
    blocks: [table(3200, 5), table(150, 2), chart('bars', 3200, 1)],
  };
  const blocksIn = (format) => allBlocks(fitFull(documentOf([results, history]), format, en).blocks);
  const lengths = (format) =>
    blocksIn(format).flatMap(({ rows, chart }) => (rows ?? chart?.categories)?.length ?? []);

  test('on paper cuts its longest table and chart, and never the history', () => {
    for (const format of ['pdf', 'latex', 'md']) expect(lengths(format)).toEqual([1000, 150, 20, 3000]);
    expect(plainText(blocksIn('pdf')[1].note)).toContain('the first 1,000 of 3,200 rows');
  });

  test('keeps the first of a long series of tables, and counts the others', () => {
    const series = many(64, (index) => ({
      ...table(50, 9),
      id: `grid-${index + 1}`,
      caption: `Setup ${index + 1}`,
    }));
    const { blocks } = fitFull(documentOf([...series, table(10, 2)]), 'pdf', en);
    expect(blocks.slice(0, 16)).toEqual(series.slice(0, 16));
    expect(blocks.slice(16).map((block) => block.id ?? plainText(block.text))).toEqual([
      'Left out for room: the table “Setup 17” and 47 more like it. The report as CSV has all.',
      'table',
    ]);
  });

  test('has every row in HTML, and every bar too in CSV', () => {
    expect(lengths('html')).toEqual([3200, 150, 100, 3000]);
    expect(lengths('csv')).toEqual([3200, 150, 3200, 3000]);
  });
});

test('among many points of quality and speed, only those that none beats are named', () => {
  const points = [
    ...many(30, (index) => [3 + index, 0.5]),
    [1, 0.4],
    [1, 0.3],
    [2, 0.9],
    [2, 0.9],
    [9, 0.9],
    [40, 1],
  ];
  const speed = points.map(([secondsPerAnswer, quality], index) => ({
    subject: `m${index}`,
    variant: 'original',
    secondsPerAnswer,
    quality,
  }));
  const [block] = qualityChart(
    [{ runs: [], rig: { stimulus: {} }, summary: { speed } }],
    en,
    ({ quality }) => quality,
  );
  expect(block.chart.series).toHaveLength(points.length);
  expect(drawChart(block.chart, en).match(/(?<=>)m\d+(?=<)/g)).toEqual(['m30', 'm32', 'm33', 'm35']);
});
