import type { Paint } from './palette.ts';

export type Point = [x: number, y: number];

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface RectMark extends Box {
  type: 'rect';
  fill: Paint;
  edge?: Paint;
}

export interface PathMark {
  type: 'path';
  points: Point[];
  stroke: Paint;
  width: number;
  /** Lengths of dashes and gaps. */
  dash?: readonly number[];
}

/** One line of text, with `y` at its baseline. */
export interface TextMark {
  type: 'text';
  x: number;
  y: number;
  text: string;
  anchor: 'start' | 'middle' | 'end';
  paint: Paint;
  bold?: boolean;
  /** Reads from bottom to top. */
  upright?: boolean;
}

/** The marks that show one figure of a bar chart. */
export interface FigureMark {
  type: 'figure';
  series: number;
  category: number;
  title: string;
  /** Where a click counts, as a bar can have no length. */
  area: Box;
  marks: Mark[];
}

export type Mark = RectMark | PathMark | TextMark | FigureMark;

/** A laid-out chart, in pixels from the top left. SVG and TikZ are both written from it. */
export interface Scene {
  width: number;
  height: number;
  description: string;
  marks: Mark[];
}

export const WIDTH = 640;
export const FONT_SIZE = 12;
export const LINE_HEIGHT = 15;
/** From the middle of a line of text to its baseline. */
export const BASELINE = 4;

export function line(from: Point, to: Point, stroke: Paint, dash?: readonly number[]): PathMark {
  return { type: 'path', points: [from, to], stroke, width: 1, dash };
}

export function label(
  [x, y]: Point,
  text: string,
  anchor: TextMark['anchor'],
  paint: Paint = 'ink',
): TextMark {
  return { type: 'text', x, y, text, anchor, paint };
}
