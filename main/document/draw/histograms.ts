import { at, distinct } from '../../base/lists.ts';
import type { HistogramChart } from '../chart.ts';
import type { Locale } from '../locale.ts';
import {
  bottomTicks,
  bottomTitle,
  createScale,
  GUIDE_DASH,
  guideLine,
  leftTicks,
  leftTitle,
  type Scale,
} from './axes.ts';
import { bar, barEntry, guideEntry, layOutLegend } from './legend.ts';
import { widest, wrapText } from './measure.ts';
import { label, line, LINE_HEIGHT, WIDTH, type Box, type Mark, type Scene } from './scene.ts';

/** By the number of panels; more stand four abreast. */
const PANELS_ACROSS = [1, 1, 2, 3, 2, 3, 3];
const PANEL_GAP = 30;
const TICKS_HEIGHT = 30;

type Panel = HistogramChart['panels'][number];

export function layOutHistograms(chart: HistogramChart, locale: Locale): Scene {
  const names = distinct(chart.panels.flatMap((panel) => panel.series.map(({ name }) => name)));
  const counts = chart.panels.flatMap((panel) => panel.series.flatMap((series) => series.counts));
  const across = PANELS_ACROSS[chart.panels.length] ?? 4;
  const down = Math.max(1, Math.ceil(chart.panels.length / across));
  const plotHeight = across > 2 ? 72 : 116;
  const countScale = (top: number): Scale =>
    createScale(
      {
        axis: chart.y,
        values: counts,
        pixels: [top + plotHeight, top],
        tickCount: across > 2 ? 2 : 3,
        wholeNumbers: counts.every(Number.isInteger),
      },
      locale,
    );

  const yTitleWidth = leftTitle(chart.y, 0, down * (plotHeight + TICKS_HEIGHT)).width;
  const left = yTitleWidth + widest(countScale(0).ticks.map((tick) => tick.text)) + 8;
  const width = (WIDTH - left - 18 - (across - 1) * PANEL_GAP) / across;
  const titles = chart.panels.map((panel) => wrapText(panel.title, width * 0.94, 3));
  const titleHeight = Math.max(1, ...titles.map((lines) => lines.length)) * LINE_HEIGHT + 8;
  const entries = names.map(barEntry);
  if (chart.guide) entries.push(guideEntry(chart.guide.label, 'ink', GUIDE_DASH));
  const legend = layOutLegend(entries, { x: left, y: 0, width: WIDTH - left });
  const top = legend.height + 4;
  const step = titleHeight + plotHeight + TICKS_HEIGHT;

  const panels = chart.panels.flatMap((panel, index) => {
    const x = left + (index % across) * (width + PANEL_GAP);
    const plot = { x, y: top + Math.floor(index / across) * step + titleHeight, width, height: plotHeight };
    const ys = countScale(plot.y);
    const xs = createScale(
      { axis: chart.x, values: chart.edges, pixels: [x, x + width], tickCount: across > 2 ? 2 : 5 },
      locale,
    );
    return [
      ...panelTitle(at(titles, index), plot),
      ...bottomTicks(xs, plot),
      ...leftTicks(ys, plot, index % across === 0),
      ...binMarks(panel, chart.edges, names, xs, ys),
      line([x, plot.y + plotHeight], [x + width, plot.y + plotHeight], 'muted'),
      ...(chart.guide ? [guideLine(chart.guide, xs, plot)] : []),
    ];
  });

  const all = { x: left, y: top, width: WIDTH - left - 18, height: down * step - TICKS_HEIGHT };
  const xTitle = bottomTitle(chart.x, all);
  const yTitle = leftTitle(chart.y, top + (titleHeight - TICKS_HEIGHT) / 2, down * step);
  return {
    width: WIDTH,
    height: xTitle.end,
    description: `${locale.say('Histograms', 'Histogramme')}: ${chart.x.label}`,
    marks: [...legend.marks, ...panels, ...xTitle.marks, ...yTitle.marks],
  };
}

function panelTitle(lines: readonly string[], plot: Box): Mark[] {
  const first = plot.y - 9 - (lines.length - 1) * LINE_HEIGHT;
  return lines.map((text, row) => ({
    ...label([plot.x, first + row * LINE_HEIGHT], text, 'start'),
    bold: true,
  }));
}

/** The series share each bin side by side, so that none hides another. */
function binMarks(panel: Panel, edges: number[], names: string[], xs: Scale, ys: Scale): Mark[] {
  return panel.series.flatMap(({ name, counts }) => {
    const series = names.indexOf(name);
    return counts.slice(0, edges.length - 1).flatMap((count, bin) => {
      if (!(count > 0)) return [];
      const from = xs.place(at(edges, bin));
      const width = (xs.place(at(edges, bin + 1)) - from) / names.length;
      const height = Math.max(1, ys.place(0) - ys.place(count));
      const box = { x: from + series * width + 0.4, y: ys.place(0) - height, height };
      return bar({ ...box, width: Math.max(0.5, width - 0.8) }, series);
    });
  });
}
