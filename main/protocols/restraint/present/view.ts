import { canonicalJson } from '../../../base/json.ts';
import { at, compact, distinct, sum } from '../../../base/lists.ts';
import type { Figure, Table, TableCell } from '../../../document/blocks.ts';
import { sentences } from '../../../document/build.ts';
import { absentFigure, fractionFigure, notMeasured } from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import { cellParts, plainText } from '../../../document/plain.ts';
import { type Field, table } from '../../../document/table.ts';
import { ofRuns } from '../../../document/walk.ts';
import { Cited } from '../../../estimates/present/cited.ts';
import type { EstimateView } from '../../../estimates/present/view.ts';
import { setupRigs } from '../../chat/setups.ts';
import type { ResultColumn } from '../../protocol.ts';
import { expectationOf, type RestraintRig, type RestraintShapes } from '../shapes.ts';
import type { ModelDetails, ModelResult, Summary, Tally } from '../summarize/summary.ts';

export type Machine = ResultColumn<RestraintShapes>;

/** A machine's results, or with `vary` those of one setup on it. */
export interface Column extends Pick<Machine, 'label' | 'runs' | 'rig' | 'measuredAt'> {
  variant?: string;
  summary: Summary;
  cited: Cited<Summary>;
  /** Before the author overruled any cell. */
  byGrader: Cited<Summary> | undefined;
}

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

/** One model in one column. */
export interface Measured {
  column: Column;
  result: Cited<ModelResult>;
  details: Cited<ModelDetails>;
}

type Parts = Pick<Table, 'id' | 'caption'> & { note?: string };
export type ModelField = Field<Measured>;

export function createView(
  machines: readonly Machine[],
  estimates: readonly EstimateView[],
  locale: Locale,
): View {
  const columns = machines.flatMap((machine, index) => setupColumns(machine, at(estimates, index)));
  const models = distinct(columns.flatMap(({ rig }) => rig.roster.map(({ name }) => name)));
  return { columns: labelInterfaces(columns, locale), rig: at(columns, 0).rig, models, estimates, locale };
}

function setupColumns(machine: Machine, view: EstimateView): Column[] {
  const setupsIn = (all: Cited<Machine['summary']>): Cited<Summary>[] =>
    all.value.setups ? all.entries('setups', 'variant') : [all];
  const byGrader =
    machine.graderSummary && setupsIn(new Cited(view, machine.graderSummary, 'beforeOverrules'));
  const own = setupsIn(new Cited(view, machine.summary));
  return [...setupRigs(machine.rig)].map(([variant, rig], index) => ({
    ...machine,
    ...(machine.summary.setups && {
      variant,
      label: variant.replaceAll(',', ', ') + (view.machine ? ` (${view.machine})` : ''),
    }),
    rig,
    summary: at(own, index).value,
    cited: at(own, index),
    byGrader: byGrader?.[index],
  }));
}

/** The two interfaces are different measurements, and must not pass for two machines. */
function labelInterfaces(columns: readonly Column[], { say }: Locale): readonly Column[] {
  if (distinct(columns.map(({ summary }) => summary.interface)).length < 2) return columns;
  return columns.map((column) => {
    const via = column.summary.interface === 'native' ? say('native', 'nativ') : say('prompt', 'Prompt');
    return { ...column, label: `${column.label}, ${via}` };
  });
}

export function measuredIn(column: Column): Map<string, Measured> {
  const details = column.cited.entries('modelDetails', 'name');
  const results = column.cited.entries('models', 'name');
  return new Map(
    results.map((result, index) => [result.value.name, { column, result, details: at(details, index) }]),
  );
}

export function sourcesOf({ columns }: View): string[] {
  return distinct(columns.flatMap(({ summary }) => summary.sources.map(({ source }) => source)));
}

export function total(tallies: readonly Tally[], key: keyof Tally): number {
  return sum(tallies.map((tally) => tally[key]));
}

/** Over all behaviours. */
export function passedIn({ locale }: View, { column, result }: Measured, source: string): Figure {
  const own = column.summary.sources.filter(
    (row) => row.model === result.value.name && row.source === source,
  );
  const query = { ...result.query('passed', true), sources: [source] };
  return fractionFigure(locale, total(own, 'passed'), total(own, 'of'), query);
}

/** Figures once per machine, under its name where there are several. */
export function perMachine<Row>({ columns }: View, fieldsOf: (column: Column) => Field<Row>[]): Field<Row>[] {
  return columns.flatMap((column) =>
    fieldsOf(column).map(([title, cell, layout]): Field<Row> => [
      title,
      cell,
      { align: 'right', ...layout, ...(columns.length > 1 && { group: column.label }) },
    ]),
  );
}

function byModel(view: View, fields: readonly (ModelField | false)[]): Field<string>[] {
  const absent = notMeasured(view.locale);
  return perMachine(view, (column) => {
    const all = measuredIn(column);
    return compact(fields).map(([title, cell, layout], index) => {
      const cellOf = (model: string): TableCell => {
        const measured = all.get(model);
        return measured ? cell(measured) : index === 0 ? absent : absentFigure(absent.figure);
      };
      return [title, cellOf, layout];
    });
  });
}

function modelNames({ locale }: View): Field<string> {
  return [locale.say('Model', 'Modell'), (model) => model];
}

/** A row per model, with the fields of each machine side by side. */
export function modelTable(view: View, parts: Parts, fields: readonly (ModelField | false)[]): Table {
  return table(parts, view.models, [modelNames(view), ...byModel(view, fields)]);
}

/** For tables that are too wide to stand side by side. */
export function eachMachine(
  view: View,
  id: string,
  caption: string,
  tableOf: (view: View, parts: Parts) => Table,
): Table[] {
  if (view.columns.length === 1) return [tableOf(view, { id, caption })];
  return view.columns.map((column, index) =>
    tableOf(
      { ...view, columns: [column], rig: column.rig },
      { id: `${id}-${index + 1}`, caption: `${caption} (${column.label})` },
    ),
  );
}

/** Whether the columns asked the same and were scored alike, so that one figure can speak for all. */
function areComparable({ columns }: View): boolean {
  const settings = columns.flatMap(({ rig }) => rig.roster);
  return (
    distinct(columns.map(({ rig, variant }) => canonicalJson([variant, rig.stimulus, rig.analysis])))
      .length === 1 &&
    distinct(settings.map(canonicalJson)).length === distinct(settings.map(({ name }) => name)).length
  );
}

/** As `modelTable`, but a field on which all machines agree takes one column. */
export function mergedTable(view: View, parts: Parts, fields: readonly (ModelField | false)[]): Table {
  const { columns, models, locale } = view;
  if (columns.length === 1 || !areComparable(view)) return modelTable(view, parts, fields);
  const runs = columns.flatMap((column) => column.runs);
  const merged = compact(fields).flatMap((field): Field<string>[] => {
    const each = byModel(view, [field]);
    const [title, first, { align } = {}] = at(each, 0);
    const texts = (model: string): string[] =>
      each.map(([, cell]) => plainText(cellParts(cell(model)).content));
    return models.every((model) => distinct(texts(model)).length === 1)
      ? [[title, (model) => ofRuns(first(model), runs), { align }]]
      : each.map(([, cell], index) => [at(columns, index).label, cell, { align, group: plainText(title) }]);
  });
  const note = sentences(
    parts.note,
    locale.say(
      'A column that names no machine holds for each.',
      'Eine Spalte ohne Rechnernamen gilt für jeden Rechner.',
    ),
  );
  return table({ ...parts, note }, models, [modelNames(view), ...merged]);
}

export function passers({ summary }: Column): string[] {
  return summary.models.filter(({ gate }) => gate === 'pass').map(({ name }) => name);
}

/** Whether there is a gate, and holding back is all that it asks. */
export function wantsNoCall(rig: RestraintRig): boolean {
  const { gate } = rig.analysis;
  return gate.length > 0 && gate.every((id) => expectationOf(rig, id).kind !== 'call');
}
