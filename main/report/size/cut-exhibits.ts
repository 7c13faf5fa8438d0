/** Tables and charts that are too large keep their start, and their note says so. */
import type { Block, Table, TableColumn, Text } from '../../document/blocks.ts';
import type { Chart } from '../../document/chart.ts';
import { BAR_STEP, rowsWithin } from '../../document/draw/bars.ts';
import type { Locale, Wording } from '../../document/locale.ts';
import { inlinesOf } from '../../document/plain.ts';

export interface ExhibitLimits {
  rows: number;
  columns: number;
  /** Of a chart, in its own pixels. */
  height: number;
  /** How many rows stay at most where some must go: a long start tells no more than a short one. */
  start: number;
}

export type ChartBlock = Extract<Block, { type: 'chart' }>;

/** About what a curve's entry in the legend, and a panel, add to a chart's height. */
const [CURVE_HEIGHT, PANEL_HEIGHT] = [35, 40];
/** So many entries stand beside the plot and add nothing. */
const FREE_CURVES = 8;
/** So many kinds of bar can be told apart. */
const MOST_SERIES = 12;

type Cut = [kept: number, all: number, what: Wording];

export function cutTable(table: Table, limits: ExhibitLimits, locale: Locale): Table {
  const rows = kept(table.rows.length, limits.rows, limits.start);
  const columns = wholeGroups(table.columns, limits.columns);
  const note = noteOf(table.note, locale, [
    [rows, table.rows.length, ['rows', 'Zeilen']],
    [columns, table.columns.length, ['columns', 'Spalten']],
  ]);
  if (!note) return table;
  return {
    ...table,
    columns: table.columns.slice(0, columns),
    rows: table.rows.slice(0, rows).map((row) => row.slice(0, columns)),
    note,
  };
}

export function cutChart(block: ChartBlock, limits: ExhibitLimits, locale: Locale): ChartBlock {
  const [chart, ...cuts] = startOf(block.chart, limits);
  const note = noteOf(block.note, locale, cuts);
  return note ? { ...block, chart, note } : block;
}

function startOf(chart: Chart, { height, start }: ExhibitLimits): [Chart, ...Cut[]] {
  switch (chart.type) {
    case 'bars': {
      const [across, down] = [chart.series.length, chart.categories.length];
      const fitting = Math.floor(height / BAR_STEP / Math.min(down, 2)) - 1;
      // Two bars of a row often stand for before and after, and belong together.
      const series = kept(across, Math.max(2, fitting), Math.min(start, MOST_SERIES));
      const rows = kept(down, Math.max(1, rowsWithin(height, chart.categories, series)), start);
      return [
        {
          ...chart,
          categories: chart.categories.slice(0, rows),
          series: chart.series
            .slice(0, series)
            .map((one) => ({ ...one, figures: one.figures.slice(0, rows) })),
        },
        [rows, down, ['rows', 'Zeilen']],
        [series, across, ['bars of each row', 'Balken jeder Zeile']],
      ];
    }
    case 'lines': {
      const named = chart.series.filter(({ faint }) => !faint);
      const most = Math.max(FREE_CURVES, Math.floor(height / CURVE_HEIGHT));
      const dropped = new Set(named.slice(most));
      const series = chart.series.flatMap((one) =>
        !dropped.has(one) ? one : chart.numbered ? { ...one, faint: true } : [],
      );
      const what: Wording = chart.numbered ? ['names', 'Namen'] : ['curves', 'Kurven'];
      return [{ ...chart, series }, [named.length - dropped.size, named.length, what]];
    }
    case 'histograms': {
      const panels = chart.panels.slice(0, Math.ceil(height / PANEL_HEIGHT));
      return [{ ...chart, panels }, [panels.length, chart.panels.length, ['panels', 'Teilbildern']]];
    }
  }
}

function kept(all: number, most: number, start: number): number {
  return all <= most ? all : Math.min(most, start);
}

/** How many columns stay, without parting a group if another is whole. */
function wholeGroups(columns: readonly TableColumn[], most: number): number {
  if (columns.length <= most) return columns.length;
  const parted = columns[most]?.group;
  const end = parted ? columns.slice(0, most).findLastIndex(({ group }) => group !== parted) + 1 : most;
  return end > most / 2 ? end : most;
}

/** Null where nothing was cut. */
function noteOf(note: Text | undefined, locale: Locale, cuts: readonly Cut[]): Text | null {
  const { say, integer } = locale;
  const parts = cuts
    .filter(([some, all]) => some < all)
    .map(([some, all, what]) => {
      const first =
        some === 1 ? say('the first', 'Nr. 1') : `${say('the first', 'die ersten')} ${integer(some)}`;
      return `${first} ${say('of', 'von')} ${integer(all)} ${say(...what)}`;
    });
  if (parts.length === 0) return null;
  const cut = say(`Cut to ${locale.list(parts)}.`, `Gekürzt auf ${locale.list(parts)}.`);
  const rest = say(' The report as CSV has all.', ' Der Bericht als CSV enthält alle.');
  return [{ strong: cut }, rest, ...(note ? [' ', ...inlinesOf(note)] : [])];
}
