import type { CellQuery } from '../../../base/cells.ts';
import { canonicalJson } from '../../../base/json.ts';
import { at, distinct, sum } from '../../../base/lists.ts';
import type { Table, TableCell, TableColumn } from '../../../document/blocks.ts';
import { absentFigure, notMeasured } from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import { picking } from '../../../document/paths.ts';
import { cellParts, plainText } from '../../../document/plain.ts';
import { ofRuns } from '../../../document/walk.ts';
import type { EstimateView } from '../../../estimates/present/view.ts';
import { setupRigs } from '../../chat/setups.ts';
import type { ChatSummary } from '../../chat/shapes.ts';
import type { ResultColumn } from '../../protocol.ts';
import { OWN_SOURCE, type RestraintRig, type RestraintShapes } from '../shapes.ts';
import type { ModelDetails, ModelResult, Tally } from '../summarize/summary.ts';

/** A machine's results, or with `vary` those of one setup on it. */
export type Column = Omit<ResultColumn<RestraintShapes>, 'summary' | 'graderSummary'> & {
  variant?: string;
  summary: Omit<RestraintShapes['summary'], keyof ChatSummary>;
  graderSummary: Column['summary'] | null;
};

/** What every table is drawn from. */
export interface View {
  columns: readonly Column[];
  /** The rig of the first column, for the rules. */
  rig: RestraintRig;
  /** Of all rosters, measured or not. */
  models: string[];
  /** One for each machine. */
  estimates: readonly EstimateView[];
  locale: Locale;
}

/** One model on one machine. */
export interface Measured {
  column: Column;
  result: ModelResult;
  details: ModelDetails;
  /** Its graded cells, narrowed further by the argument. */
  query: (narrowed?: Partial<CellQuery>) => CellQuery;
}

/** A column of a table with a row per model. It is repeated for each machine. */
export interface Measure extends TableColumn {
  cell: (measured: Measured) => TableCell;
}

export function createView(
  machines: readonly Column[],
  estimates: readonly EstimateView[],
  locale: Locale,
): View {
  const columns = machines.flatMap((machine) => setupColumns(machine, machines.length > 1));
  const models = distinct(columns.flatMap(({ rig }) => rig.roster.map(({ name }) => name)));
  return { columns: labelInterfaces(columns, locale), rig: at(columns, 0).rig, models, estimates, locale };
}

function setupColumns(machine: Column, namesMachine: boolean): Column[] {
  if (!machine.summary.setups) return [machine];
  return [...setupRigs(machine.rig)].map(([variant, rig], index) => ({
    ...machine,
    variant,
    rig,
    label: variant.replaceAll(',', ', ') + (namesMachine ? ` (${machine.label})` : ''),
    summary: at(machine.summary.setups ?? [], index),
    graderSummary: machine.graderSummary?.setups?.[index] ?? null,
  }));
}

/** Where a column's figure stands in `results`. */
export function pathIn({ variant }: Column, path: string): string {
  return variant === undefined ? path : `setups${picking({ variant })}.${path}`;
}

/** The two interfaces are different measurements, and must not pass for two machines. */
function labelInterfaces(columns: readonly Column[], { say }: Locale): readonly Column[] {
  if (distinct(columns.map(({ summary }) => summary.interface)).length < 2) return columns;
  return columns.map((column) => {
    const via = column.summary.interface === 'native' ? say('native', 'nativ') : say('prompt', 'Prompt');
    return { ...column, label: `${column.label}, ${via}` };
  });
}

export function graded(column: Column, narrowed: Partial<CellQuery> = {}): CellQuery {
  return {
    runs: column.runs,
    variants: column.variant === undefined ? undefined : [column.variant],
    statuses: ['done'],
    ...narrowed,
  };
}

export function measuredIn(column: Column, model: string): Measured | null {
  const result = column.summary.models.find(({ name }) => name === model);
  const details = column.summary.modelDetails.find(({ name }) => name === model);
  if (!result || !details) return null;
  return { column, result, details, query: (narrowed) => graded(column, { subjects: [model], ...narrowed }) };
}

export function ownSituations({ columns }: View): string[] {
  const all = columns.flatMap(({ summary }) => summary.situations);
  return distinct(all.filter(({ source }) => source === OWN_SOURCE).map(({ id }) => id));
}

export function tallyIn({ situations }: ModelResult, id: string): Tally {
  return addTallies(Object.hasOwn(situations, id) && situations[id] ? [situations[id]] : []);
}

export function addTallies(tallies: readonly Tally[]): Tally {
  const total = (key: keyof Tally): number => sum(tallies.map((tally) => tally[key]));
  return { passed: total('passed'), of: total('of'), points: total('points'), maxPoints: total('maxPoints') };
}

/** The given table columns once per machine, under its name where there are several. */
export function perMachine({ columns }: View, own: readonly TableColumn[]): TableColumn[] {
  return columns.flatMap(({ label }) =>
    own.map(({ title, align = 'right' }) => ({ title, align, ...(columns.length > 1 && { group: label }) })),
  );
}

/** A row per model, with the measures of each machine side by side. */
export function modelRows(
  view: View,
  measures: readonly Measure[],
): { columns: TableColumn[]; rows: TableCell[][] } {
  const absent = notMeasured(view.locale);
  const cellsIn = (column: Column, model: string): TableCell[] => {
    const measured = measuredIn(column, model);
    return measures.map(({ cell }, index) =>
      measured ? cell(measured) : index === 0 ? absent : absentFigure(absent.figure),
    );
  };
  return {
    columns: [{ title: view.locale.say('Model', 'Modell') }, ...perMachine(view, measures)],
    rows: view.models.map((model) => [model, ...view.columns.flatMap((column) => cellsIn(column, model))]),
  };
}

/** For tables that are too wide to stand side by side: a view, an id ending and a caption ending each. */
export function eachMachine(view: View): { view: View; id: string; caption: string }[] {
  const several = view.columns.length > 1;
  return view.columns.map((column, index) => ({
    view: { ...view, columns: [column], rig: column.rig },
    id: several ? `-${index + 1}` : '',
    caption: several ? ` (${column.label})` : '',
  }));
}

/** Whether the columns asked the same and were scored alike, so that one figure can speak for all. */
export function areComparable({ columns }: View): boolean {
  const settings = columns.flatMap(({ rig }) => rig.roster);
  return (
    distinct(columns.map(({ rig, variant }) => canonicalJson([variant, rig.stimulus, rig.analysis])))
      .length === 1 &&
    distinct(settings.map(canonicalJson)).length === distinct(settings.map(({ name }) => name)).length
  );
}

/** As `modelRows`, but a measure on which all machines agree takes one column. */
export function mergedModelRows(view: View, measures: readonly Measure[]): Pick<Table, 'columns' | 'rows'> {
  if (view.columns.length === 1 || !areComparable(view)) return modelRows(view, measures);
  const runs = view.columns.flatMap((column) => column.runs);
  const parts = measures.map((measure) => {
    const rows = modelRows(view, [measure]).rows.map((row) => row.slice(1));
    const { title, align = 'right' } = measure;
    if (rows.every((row) => distinct(row.map((cell) => plainText(cellParts(cell).content))).length === 1))
      return { columns: [{ title, align }], rows: rows.map(([first = '']) => [ofRuns(first, runs)]) };
    return {
      columns: view.columns.map(({ label }) => ({ title: label, align, group: plainText(title) })),
      rows,
    };
  });
  return {
    columns: [{ title: view.locale.say('Model', 'Modell') }, ...parts.flatMap(({ columns }) => columns)],
    rows: view.models.map((model, index) => [model, ...parts.flatMap(({ rows }) => at(rows, index))]),
  };
}

export function mergedNote(view: View): string[] {
  if (view.columns.length === 1 || !areComparable(view)) return [];
  return [
    view.locale.say(
      'A column that names no machine holds for each.',
      'Eine Spalte ohne Rechnernamen gilt für jeden Rechner.',
    ),
  ];
}

export function passers({ summary }: Column): string[] {
  return summary.models.filter(({ gate }) => gate === 'pass').map(({ name }) => name);
}
