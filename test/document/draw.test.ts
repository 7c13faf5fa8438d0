import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { drawChart, layOutChart } from '../../main/document/draw/index.ts';
import { textWidth } from '../../main/document/draw/measure.ts';
import { COLOURS } from '../../main/document/draw/palette.ts';
import { createLocale } from '../../main/document/locale.ts';
import { plainText, printable } from '../../main/document/plain.ts';
import { chartsWith, hostileText } from '../support/documents.ts';

const [en, de] = [createLocale('en'), createLocale('de')];
const flat = (marks) => marks.flatMap((mark) => (mark.type === 'figure' ? flat(mark.marks) : mark));
const texts = (scene) => flat(scene.marks).filter((mark) => mark.type === 'text');
const bars = (figures, axis = {}) => ({
  type: 'bars',
  axis: { label: 'Share', ...axis },
  categories: figures.map((_, index) => `c${index}`),
  series: [{ name: 's', figures }],
});
const valued = (...values) => values.map((value) => ({ figure: String(value), value }));
const rects = (scene) => flat(scene.marks).filter((mark) => mark.type === 'rect');
const tickAt = (scene, text) => texts(scene).find((mark) => mark.text === text && mark.paint === 'muted').x;

describe('bars', () => {
  test('end at the tick of their value, with whiskers at their interval', () => {
    const figure = { figure: 'x', value: 0.6, interval: { low: 0.4, high: 0.8, text: '' } };
    const scene = layOutChart(bars([figure], { range: [0, 1], percent: true }), en);
    const [{ x, width }] = rects(scene);
    expect(x).toBeCloseTo(tickAt(scene, '0%'));
    expect(x + width).toBeCloseTo(tickAt(scene, '60%'));
    const whisker = flat(scene.marks).find((mark) => mark.stroke === 'ink');
    expect(whisker.points[0][0]).toBeCloseTo(tickAt(scene, '40%'));
    expect(whisker.points[1][0]).toBeCloseTo(tickAt(scene, '80%'));
  });

  test('keep their proportions when negative or beyond the given range', () => {
    const [negative, one, three] = rects(layOutChart(bars(valued(-1, 1, 3), { range: [0, 1] }), en));
    expect(three.width / one.width).toBeCloseTo(3);
    expect(negative.x + negative.width).toBeCloseTo(one.x);
  });

  test('tell an absent figure from zero', () => {
    const scene = layOutChart(bars([...valued(0), { figure: '–', value: null, absent: 'not measured' }]), en);
    expect(rects(scene)).toHaveLength(1);
    expect(texts(scene).map((mark) => mark.text)).toContain('not measured');
  });

  test('name their series and category', () => {
    const svg = drawChart(chartsWith('a')[0], en);
    expect(svg.match(/(?<=data-figure=")[^"]+/g).sort()).toEqual(['0:0', '0:1', '1:0', '1:1']);
  });
});

test('German axes have decimal commas', () => {
  expect(texts(layOutChart(bars(valued(1)), de)).map((mark) => mark.text)).toContain('0,4');
});

test('long labels stay inside the picture', () => {
  for (const chart of ['org/very-long-model-name-'.repeat(12), 'W'.repeat(300), '語'.repeat(200)].flatMap(
    chartsWith,
  )) {
    const scene = layOutChart(chart, en);
    for (const { x, y, text, anchor } of texts(scene).filter((mark) => !mark.upright)) {
      const left = x - textWidth(text) * { start: 0, middle: 0.5, end: 1 }[anchor];
      expect(left).toBeGreaterThanOrEqual(-1);
      expect(left + textWidth(text)).toBeLessThanOrEqual(scene.width + 1);
      expect(y).toBeLessThanOrEqual(scene.height);
    }
  }
});

test('charts without data are drawn with finite numbers', () => {
  const axis = { label: '' };
  for (const chart of [
    bars([]),
    bars(valued(NaN)),
    { type: 'lines', x: axis, y: axis, series: [{ name: '', points: [] }] },
    { type: 'histograms', x: axis, y: axis, edges: [], panels: [] },
  ])
    expect(drawChart(chart, en)).not.toMatch(/="[^"]*(NaN|Infinity)/);
});

test('no label adds an element to the SVG', async () => {
  await fc.assert(
    fc.property(hostileText, (text) => {
      for (const chart of chartsWith(text)) {
        const svg = drawChart(chart, en);
        expect(svg.isWellFormed()).toBe(true);
        expect(svg.replace(/<\/?(svg|g|title|rect|polyline|text)( [\w-]+="[^"<>]*")*>/g, '')).not.toMatch(
          /[<>]/,
        );
      }
    }),
  );
});

test('the series differ in greyscale, on light and on dark paper', () => {
  // CIE L* from the relative luminance of sRGB.
  const lightness = (hex) => {
    const [r, g, b] = hex.match(/\w\w/g).map((pair) => ((parseInt(pair, 16) / 255 + 0.055) / 1.055) ** 2.4);
    return 116 * Math.cbrt(0.2126 * r + 0.7152 * g + 0.0722 * b) - 16;
  };
  for (const paper of [0, 1]) {
    const steps = [1, 2, 3, 4]
      .map((series) => lightness(COLOURS[`fill${series}`][paper]))
      .sort((a, b) => a - b);
    for (let step = 1; step < steps.length; step++) expect(steps[step] - steps[step - 1]).toBeGreaterThan(12);
  }
});

test('what would act on a terminal or hide text is spelled out', () => {
  expect(printable('a\u001b[2J\u009b\rb\u202e\ud800\r\n\t😀👩‍🔬')).toBe(
    'a<U+001B>[2J<U+009B><U+000D>b<U+202E><U+D800>\n\t😀👩‍🔬',
  );
  const figure = { figure: '0.5', value: 0.5, interval: { low: 0, high: 1, text: '[0, 1]' } };
  expect(plainText([{ strong: 'F1\u0007' }, ' is ', figure])).toBe('F1<U+0007> is 0.5 [0, 1]');
});
