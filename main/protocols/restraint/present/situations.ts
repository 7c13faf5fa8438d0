import type { Block, Figure, Table, TableCell } from '../../../document/blocks.ts';
import { fractionFigure, heated, notMeasured } from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import { BEHAVIOUR_WORDS } from '../../../document/grade-terms.ts';
import { picking } from '../../../document/paths.ts';
import { expectationOf, OWN_SOURCE } from '../shapes.ts';
import { sourceTable } from './sources.ts';
import {
  type Column,
  eachMachine,
  graded,
  type Measured,
  measuredIn,
  modelRows,
  ownSituations,
  pathIn,
  perMachine,
  tallyIn,
  type View,
} from './view.ts';

/** With more situations than this, they become the rows of the grid and get no chart. */
const FEW_SITUATIONS = 8;

export function situationBlocks(view: View): Block[] {
  const ids = ownSituations(view);
  if (ids.length === 0) return [];
  const few = ids.length <= FEW_SITUATIONS;
  // With suites, the overview already has this table.
  const byBehaviour =
    few || view.rig.metadata.suites.length > 0 ? [] : [sourceTable(view, OWN_SOURCE, 'behaviours')];
  return [
    ...byBehaviour,
    ...grids(view, ids),
    passesTable(view, ids),
    ...(few ? [passesChart(view, ids)] : []),
  ];
}

function grids(all: View, ids: readonly string[]): Table[] {
  const { locale } = all;
  const cell = ({ result, query }: Measured, id: string): TableCell => {
    const { points, maxPoints } = tallyIn(result, id);
    return heated(fractionFigure(locale, points, maxPoints, query({ items: [id] })));
  };
  const modelsAsColumns = (view: View): Pick<Table, 'columns' | 'rows'> => {
    const measured = view.columns.flatMap((column) => view.models.map((model) => measuredIn(column, model)));
    return {
      columns: [
        { title: locale.say('Situation', 'Lage') },
        ...perMachine(
          view,
          view.models.map((title) => ({ title })),
        ),
      ],
      rows: ids.map((id) => [
        { code: id },
        ...measured.map((one) => (one ? cell(one, id) : notMeasured(locale))),
      ]),
    };
  };
  return eachMachine(all).map(({ view, id, caption }) => ({
    type: 'table',
    id: `grid${id}`,
    caption: locale.say('Points by model and situation', 'Punkte nach Modell und Lage') + caption,
    ...(ids.length > FEW_SITUATIONS
      ? modelsAsColumns(view)
      : modelRows(
          view,
          ids.map((item) => ({ title: { code: item }, cell: (one) => cell(one, item) })),
        )),
  }));
}

function passedFigure(column: Column, id: string, locale: Locale): Figure {
  const tally = column.summary.situations.find((situation) => situation.id === id);
  return tally
    ? {
        ...fractionFigure(locale, tally.passed, tally.of, graded(column, { items: [id] })),
        path: pathIn(column, `situations${picking({ id })}.passed | of`),
      }
    : notMeasured(locale);
}

function passesTable(view: View, ids: readonly string[]): Table {
  const { locale, columns } = view;
  const { say } = locale;
  const describe = (id: string): string => {
    const { rig } = columns.find((column) => Object.hasOwn(column.rig.analysis.expectations, id)) ?? view;
    const inGate = rig.analysis.gate.includes(id) ? say(' (gate)', ' (Schwelle)') : '';
    return say(...BEHAVIOUR_WORDS[expectationOf(rig, id).kind]) + inGate;
  };
  return {
    type: 'table',
    id: 'situations',
    caption: say(
      'Passed cells per situation, over all models',
      'Bestandene Zellen je Lage, über alle Modelle',
    ),
    columns: [
      { title: say('Situation', 'Lage') },
      { title: say('Right behaviour', 'Richtiges Verhalten') },
      ...perMachine(view, [{ title: say('Passed', 'Bestanden') }]),
    ],
    rows: ids.map((id) => [
      { code: id },
      describe(id),
      ...columns.map((column) => heated(passedFigure(column, id, locale))),
    ]),
    note: say(
      'A cell is passed only with all its points.',
      'Eine Zelle ist nur mit allen Punkten bestanden.',
    ),
  };
}

function passesChart({ columns, locale }: View, ids: string[]): Block {
  return {
    type: 'chart',
    id: 'situations-chart',
    caption: locale.say('Share of passed cells per situation', 'Anteil bestandener Zellen je Lage'),
    chart: {
      type: 'bars',
      axis: { label: locale.say('Passed', 'Bestanden'), range: [0, 1], percent: true },
      categories: ids,
      series: columns.map((column) => ({
        name: column.label,
        figures: ids.map((id) => passedFigure(column, id, locale)),
      })),
    },
  };
}
