import type { Chart } from '../chart.ts';
import type { Locale } from '../locale.ts';
import { layOutBars } from './bars.ts';
import { layOutHistograms } from './histograms.ts';
import { layOutLines } from './lines.ts';
import type { Scene } from './scene.ts';
import { sceneToSvg, type DrawOptions } from './svg.ts';

/** A chart as SVG, all text escaped. Each bar is a group with `data-figure="SERIES:CATEGORY"` (indices). */
export function drawChart(chart: Chart, locale: Locale, options: DrawOptions = {}): string {
  return sceneToSvg(layOutChart(chart, locale), options);
}

export function layOutChart(chart: Chart, locale: Locale): Scene {
  switch (chart.type) {
    case 'bars':
      return layOutBars(chart, locale);
    case 'lines':
      return layOutLines(chart, locale);
    case 'histograms':
      return layOutHistograms(chart, locale);
  }
}
