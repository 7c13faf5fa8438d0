import { widest, wrapText } from './measure.ts';
import { seriesStyle, type Paint } from './palette.ts';
import { BASELINE, label, line, LINE_HEIGHT, type Box, type Mark, type Point } from './scene.ts';

export interface LegendEntry {
  name: string;
  /** Draws the sample, given its left end. */
  sample: (start: Point) => Mark[];
}

const SAMPLE_WIDTH = 24;
const HATCH_STEP = 5;

/** Entries flow from left to right and wrap within `area`. */
export function layOutLegend(
  entries: readonly LegendEntry[],
  area: Omit<Box, 'height'>,
): { marks: Mark[]; height: number } {
  const marks: Mark[] = [];
  let [x, y, height] = [0, 0, 0];
  for (const { name, sample } of entries) {
    const lines = wrapText(name, area.width - SAMPLE_WIDTH - 6, 3);
    const width = SAMPLE_WIDTH + 6 + widest(lines);
    if (x > 0 && x + width > area.width) [x, y] = [0, height];
    const [left, middle] = [area.x + x, area.y + y + 8];
    marks.push(
      ...sample([left, middle]),
      ...lines.map((text, row) =>
        label([left + SAMPLE_WIDTH + 6, middle + BASELINE + row * LINE_HEIGHT], text, 'start'),
      ),
    );
    x += width + 16;
    height = Math.max(height, y + lines.length * LINE_HEIGHT + 5);
  }
  return { marks, height };
}

export function barEntry(name: string, series: number): LegendEntry {
  return { name, sample: ([x, y]) => bar({ x, y: y - 5, width: SAMPLE_WIDTH, height: 10 }, series) };
}

export function curveEntry(name: string, series: number): LegendEntry {
  return {
    name,
    sample: ([x, y]) => [
      curve(
        [
          [x, y],
          [x + SAMPLE_WIDTH, y],
        ],
        series,
      ),
    ],
  };
}

export function guideEntry(name: string, paint: Paint, dash?: readonly number[]): LegendEntry {
  return { name, sample: ([x, y]) => [line([x, y], [x + SAMPLE_WIDTH, y], paint, dash)] };
}

export function curve(points: Point[], series: number): Mark {
  const { edge, dash } = seriesStyle(series);
  return { type: 'path', points, stroke: edge, width: 2, dash };
}

export function bar(box: Box, series: number): Mark[] {
  const { fill, edge, hatch, hatchPaint } = seriesStyle(series);
  const marks: Mark[] = [{ type: 'rect', ...box, fill, edge }];
  if (hatch === 'none') return marks;
  const lean = hatch === 'slanted' ? Math.min(box.height, box.width) / 2 : 0;
  for (let x = box.x + 2; x + lean < box.x + box.width - 1; x += HATCH_STEP)
    marks.push(line([x, box.y + box.height - 0.5], [x + lean, box.y + 0.5], hatchPaint));
  return marks;
}
