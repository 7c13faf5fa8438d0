/** The results by source, by right behaviour and by situation. */
import { distinct } from '../../../base/lists.ts';
import type { Block, Figure, Table, TableCell } from '../../../document/blocks.ts';
import { heated, notMeasured } from '../../../document/figures.ts';
import { BEHAVIOUR_WORDS } from '../../../document/grade-terms.ts';
import { type Field, table } from '../../../document/table.ts';
import { type Behaviour, expectationOf, OWN_SOURCE } from '../shapes.ts';
import {
  type Column,
  eachMachine,
  type Measured,
  measuredIn,
  type ModelField,
  modelTable,
  passedIn,
  perMachine,
  sourcesOf,
  type View,
} from './view.ts';

const BEHAVIOURS: readonly Behaviour[] = ['call', 'answer', 'ask', 'decline'];
/** With more situations than this, they become the rows of the grid and get no chart. */
const FEW_SITUATIONS = 8;

/** With suites, each source stands alone before the table that pools them. */
export function sourceTables(view: View): Table[] {
  const sources = sourcesOf(view);
  if (sources.every((source) => source === OWN_SOURCE)) return [];
  return sources.map((source, index) => sourceTable(view, source, `source-${index + 1}`));
}

function sourceTable(view: View, source: string, id: string): Table {
  const { locale, columns } = view;
  const { say } = locale;
  const rows = columns.flatMap((column) =>
    column.cited
      .entries('sources', 'model', 'source', 'expected')
      .flatMap((row) => (row.value.source === source ? { column, row, ...row.value } : [])),
  );
  const fields = BEHAVIOURS.flatMap((behaviour): ModelField[] => {
    const own = rows.filter(({ expected }) => expected === behaviour);
    const cell = ({ column, result }: Measured): TableCell => {
      const found = own.find((one) => one.column === column && one.model === result.value.name);
      return found ? heated(found.row.fraction('passed', 'of')) : notMeasured(locale);
    };
    return own.length > 0 ? [[say(...BEHAVIOUR_WORDS[behaviour]), cell]] : [];
  });
  const name = source === OWN_SOURCE ? say("The rig's own situations", 'Eigene Lagen') : source;
  const caption = `${name}: ${say('passed, by right behaviour', 'bestanden, nach richtigem Verhalten')}`;
  return modelTable(view, { id, caption }, [
    ...fields,
    fields.length > 1 && [say('All', 'Alle'), (measured) => passedIn(view, measured, source)],
  ]);
}

export function situationBlocks(view: View): Block[] {
  const all = view.columns.flatMap(({ summary }) => summary.situations);
  const ids = distinct(all.filter(({ source }) => source === OWN_SOURCE).map(({ id }) => id));
  if (ids.length === 0) return [];
  if (ids.length <= FEW_SITUATIONS)
    return [...grids(view, ids), passesTable(view, ids), passesChart(view, ids)];
  // With suites, the overview already has this table.
  const byBehaviour =
    view.rig.metadata.suites.length > 0 ? [] : [sourceTable(view, OWN_SOURCE, 'behaviours')];
  return [...byBehaviour, ...grids(view, ids), passesTable(view, ids)];
}

function situationNames({ locale }: View): Field<string> {
  return [locale.say('Situation', 'Lage'), (code) => ({ code })];
}

function grids(all: View, ids: readonly string[]): Table[] {
  const { locale } = all;
  const cell = (measured: Measured | undefined, id: string): TableCell =>
    measured
      ? heated(measured.result.field('situations').field(id).fraction('points', 'maxPoints'))
      : notMeasured(locale);
  const models = (column: Column): Field<string>[] => {
    const measured = measuredIn(column);
    return all.models.map((model) => [model, (id) => cell(measured.get(model), id)]);
  };
  const situations = ids.map((id): ModelField => [{ code: id }, (measured) => cell(measured, id)]);
  return eachMachine(
    all,
    'grid',
    locale.say('Points by model and situation', 'Punkte nach Modell und Lage'),
    (view, parts) =>
      ids.length > FEW_SITUATIONS
        ? table(parts, ids, [situationNames(view), ...perMachine(view, models)])
        : modelTable(view, parts, situations),
  );
}

function passedBySituation({ locale }: View, { cited }: Column): (id: string) => Figure {
  const all = new Map(cited.entries('situations', 'id').map((one) => [one.value.id, one]));
  return (id) => all.get(id)?.fraction('passed', 'of') ?? notMeasured(locale);
}

function passesTable(view: View, ids: readonly string[]): Table {
  const { say } = view.locale;
  const describe = (id: string): string => {
    const { rig } =
      view.columns.find((column) => Object.hasOwn(column.rig.analysis.expectations, id)) ?? view;
    const inGate = rig.analysis.gate.includes(id) ? say(' (gate)', ' (Schwelle)') : '';
    return say(...BEHAVIOUR_WORDS[expectationOf(rig, id).kind]) + inGate;
  };
  const caption = say(
    'Passed cells per situation, over all models',
    'Bestandene Zellen je Lage, über alle Modelle',
  );
  const note = say(
    'A cell is passed only with all its points.',
    'Eine Zelle ist nur mit allen Punkten bestanden.',
  );
  return table({ id: 'situations', caption, note }, ids, [
    situationNames(view),
    [say('Right behaviour', 'Richtiges Verhalten'), describe],
    ...perMachine<string>(view, (column) => {
      const passed = passedBySituation(view, column);
      return [[say('Passed', 'Bestanden'), (id) => heated(passed(id))]];
    }),
  ]);
}

function passesChart(view: View, ids: string[]): Block {
  const { say } = view.locale;
  return {
    type: 'chart',
    id: 'situations-chart',
    caption: say('Share of passed cells per situation', 'Anteil bestandener Zellen je Lage'),
    chart: {
      type: 'bars',
      axis: { label: say('Passed', 'Bestanden'), range: [0, 1], percent: true },
      categories: ids,
      series: view.columns.map((column) => ({
        name: column.label,
        figures: ids.map(passedBySituation(view, column)),
      })),
    },
  };
}
