import { at } from '../../base/lists.ts';

/**
 * Each colour on light and on dark paper. The four fills differ in lightness, so they stay apart in
 * greyscale and with every kind of colour blindness. Further series repeat them with hatching.
 */
export const COLOURS = {
  ink: ['#1c2128', '#e3e7ec'],
  muted: ['#59636e', '#a3adb8'],
  grid: ['#dfe3e8', '#363c45'],
  paper: ['#ffffff', '#16191d'],
  fill1: ['#24528f', '#5b8fd9'],
  edge1: ['#1b3f70', '#86b0ec'],
  fill2: ['#eeab33', '#f3c064'],
  edge2: ['#a96a00', '#f7d490'],
  fill3: ['#2a968a', '#14655c'],
  edge3: ['#14756b', '#4cc0b2'],
  fill4: ['#f8dcea', '#fbe9f2'],
  edge4: ['#ac4579', '#e88cba'],
} as const;

export type Paint = keyof typeof COLOURS;

export interface SeriesStyle {
  fill: Paint;
  edge: Paint;
  hatch: 'none' | 'slanted' | 'upright';
  /** Shows against the fill. */
  hatchPaint: Paint;
  dash: readonly number[] | undefined;
}

const PAINTS = [
  { fill: 'fill1', edge: 'edge1', hatchPaint: 'paper' },
  { fill: 'fill2', edge: 'edge2', hatchPaint: 'paper' },
  { fill: 'fill3', edge: 'edge3', hatchPaint: 'paper' },
  { fill: 'fill4', edge: 'edge4', hatchPaint: 'edge4' },
] as const;
const HATCHES = ['none', 'slanted', 'upright'] as const;
// Five dashes against four colours give twenty different lines.
const DASHES = [undefined, [7, 3], [2, 2.5], [9, 3, 2, 3], [13, 4]] as const;

export function seriesStyle(index: number): SeriesStyle {
  return {
    ...at(PAINTS, index % PAINTS.length),
    hatch: at(HATCHES, Math.floor(index / PAINTS.length) % HATCHES.length),
    dash: DASHES[index % DASHES.length],
  };
}
