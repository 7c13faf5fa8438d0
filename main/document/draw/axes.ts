import { scaleLinear } from 'd3-scale';
import type { Axis, Guide } from '../chart.ts';
import type { Locale } from '../locale.ts';
import { textWidth, wrapText } from './measure.ts';
import { BASELINE, label, line, LINE_HEIGHT, WIDTH, type Box, type Mark } from './scene.ts';

export interface Scale {
  /** The position of a value, held within the axis. */
  place: (value: number) => number;
  ticks: { value: number; text: string }[];
}

export interface ScaleRequest {
  axis: Axis;
  values: readonly number[];
  pixels: [from: number, to: number];
  tickCount: number;
  wholeNumbers?: boolean;
}

export function createScale(request: ScaleRequest, locale: Locale): Scale {
  const { axis, pixels, tickCount } = request;
  const values = request.values.filter(Number.isFinite);
  const [from, to] = axis.range ?? [0, 0];
  // A given range grows too: a value cut off at its end would look like another value.
  const low = values.reduce((least, value) => Math.min(least, value), from);
  const high = values.reduce((most, value) => Math.max(most, value), to);
  const scale = scaleLinear([low, high > low ? high : low + 1], pixels).clamp(true);
  if (!axis.range || low < from || high > to) scale.nice(tickCount);
  const ticks = scale.ticks(tickCount).filter((value) => !request.wholeNumbers || Number.isInteger(value));
  const step = ((ticks[1] ?? 1) - (ticks[0] ?? 0)) * (axis.percent ? 100 : 1);
  const digits = Math.min(12, Math.max(0, Math.ceil(-Math.log10(Math.abs(step) || 1) - 1e-9)));
  const write = axis.percent ? locale.percent : locale.decimal;
  return { place: scale, ticks: ticks.map((value) => ({ value, text: write(value, digits) })) };
}

/** Upright grid lines with their numbers below the plot. */
export function bottomTicks(scale: Scale, plot: Box): Mark[] {
  const bottom = plot.y + plot.height;
  return scale.ticks.flatMap(({ value, text }) => {
    const x = scale.place(value);
    return [line([x, plot.y], [x, bottom + 3], 'grid'), label([x, bottom + 17], text, 'middle', 'muted')];
  });
}

export function leftTicks(scale: Scale, plot: Box, numbered = true): Mark[] {
  return scale.ticks.flatMap(({ value, text }) => {
    const y = scale.place(value);
    const grid = line([plot.x, y], [plot.x + plot.width, y], 'grid');
    return numbered ? [grid, label([plot.x - 6, y + BASELINE], text, 'end', 'muted')] : [grid];
  });
}

/** The axis's name under its numbers, and the height of the chart that ends with it. */
export function bottomTitle(axis: Axis, plot: Box): { marks: Mark[]; end: number } {
  const top = plot.y + plot.height + 37;
  const lines = wrapText(axis.label, plot.width, 3);
  const marks = lines.map((text, row) =>
    label([plot.x + plot.width / 2, top + row * LINE_HEIGHT], text, 'middle'),
  );
  return { marks, end: top + (lines.length - 1) * LINE_HEIGHT + 6 };
}

/** The axis's name along the left edge, and the width that it takes. */
export function leftTitle(axis: Axis, top: number, height: number): { marks: Mark[]; width: number } {
  const lines = wrapText(axis.label, height, 2);
  const marks = lines.map((text, row) => ({
    ...label([12 + row * LINE_HEIGHT, top + height / 2], text, 'middle'),
    upright: true,
  }));
  return { marks, width: lines.length * LINE_HEIGHT + 8 };
}

export const GUIDE_DASH = [4, 3] as const;

export function guideLine(guide: Guide, scale: Scale, plot: Box): Mark {
  const x = scale.place(guide.value);
  return line([x, plot.y - 3], [x, plot.y + plot.height], 'ink', GUIDE_DASH);
}

export function guideLabel(guide: Guide, scale: Scale, plot: Box): Mark {
  const [text = ''] = wrapText(guide.label, WIDTH, 1);
  const half = textWidth(text) / 2;
  const x = Math.min(WIDTH - half, Math.max(half, scale.place(guide.value)));
  return label([x, plot.y - 8], text, 'middle', 'muted');
}
