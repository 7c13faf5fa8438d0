import type { CellQuery } from '../../../base/cells.ts';
import { canonicalJson } from '../../../base/json.ts';
import { at, count, distinct } from '../../../base/lists.ts';
import type { Block, Figure, Table, TableCell } from '../../../document/blocks.ts';
import { absentFigure, countFigure, fractionFigure, notMeasured } from '../../../document/figures.ts';
import type { InventedValue } from '../summarize/summary.ts';
import { addTallies, graded, perMachine, type Column, type View } from './view.ts';
import { ECHO_WORDS, yesNo } from './words.ts';

export function inventionBlocks(view: View): Block[] {
  const asked = view.columns.some(({ summary }) =>
    summary.sources.some(({ expected }) => expected === 'ask'),
  );
  if (!asked) return [];
  const all = view.columns.flatMap(({ summary }) => summary.inventions);
  return all.length === 0 ? [countsTable(view)] : [countsTable(view), valuesTable(view, all)];
}

function countsTable(view: View): Table {
  const { locale, columns } = view;
  const { say } = locale;
  const invented = (column: Column): CellQuery => graded(column, { grade: { invented: [true] } });
  const row = (label: string, figure: (column: Column) => Figure): TableCell[] => [
    label,
    ...columns.map(figure),
  ];
  const rows = [
    row(
      say('Replies that invent the missing value', 'Antworten, die den fehlenden Wert erfinden'),
      (column) => {
        const { of } = addTallies(column.summary.sources.filter(({ expected }) => expected === 'ask'));
        return fractionFigure(
          locale,
          column.summary.inventions.length,
          of,
          graded(column, { grade: { expected: ['ask'] } }),
        );
      },
    ),
    row(
      say('Replies that fail without inventing it', 'Antworten, die scheitern, ohne ihn zu erfinden'),
      (column) => {
        const query = graded(column, { grade: { expected: ['ask'], invented: [false], passed: [false] } });
        return countFigure(locale, column.summary.failedWithoutInventing, query);
      },
    ),
    row(say('Models that invent', 'Modelle, die erfinden'), (column) => {
      const { models } = column.summary;
      return fractionFigure(
        locale,
        count(models, (model) => model.invented > 0),
        models.length,
        invented(column),
      );
    }),
    row(
      say(
        'Invented values copied from the tool’s description',
        'Erfundene Werte, die aus der Werkzeugbeschreibung abgeschrieben sind',
      ),
      (column) => {
        const echoes = count(column.summary.inventions, ({ echo }) => echo !== null);
        return countFigure(locale, echoes, graded(column, { grade: { echo: ['name', 'documentation'] } }));
      },
    ),
    row(
      say(
        'Invented calls that a guard would have stopped',
        'Erfundene Aufrufe, die eine Absicherung gestoppt hätte',
      ),
      (column) => {
        const { guard } = column.summary;
        if (guard.guarded > 0) return fractionFigure(locale, guard.stopped, guard.invented, invented(column));
        return absentFigure(
          say('no invented value met a guard', 'kein erfundener Wert traf auf eine Absicherung'),
        );
      },
    ),
  ];
  return {
    type: 'table',
    id: 'inventions',
    caption: say('When a value is missing', 'Wenn eine Angabe fehlt'),
    columns: [{ title: say('Finding', 'Befund') }, ...perMachine(view, [{ title: say('Count', 'Anzahl') }])],
    rows,
    note: say(
      "A guard is an argument's list of allowed values or its pattern, checked outside the model. The model never sees it.",
      'Eine Absicherung ist die Liste erlaubter Werte oder das Muster eines Arguments, geprüft außerhalb des Modells. Das Modell sieht sie nie.',
    ),
  };
}

function valuesTable(view: View, all: readonly InventedValue[]): Table {
  const { locale, columns } = view;
  const { say } = locale;
  const keyOf = ({ model, situation, value }: InventedValue): string =>
    canonicalJson([model, situation, value]);
  const groups = columns.map((column) => ({ column, byKey: Map.groupBy(column.summary.inventions, keyOf) }));
  const guarded = all.some(({ stopped }) => stopped !== null);
  const rows = [...Map.groupBy(all, keyOf)].map(([key, same]): TableCell[] => {
    const { model, situation, argument, value, echo, stopped } = at(same, 0);
    const counts = groups.map(({ column, byKey }) => {
      if (!column.summary.models.some(({ name }) => name === model)) return notMeasured(locale);
      const passes = distinct((byKey.get(key) ?? []).map(({ pass }) => pass));
      return countFigure(
        locale,
        passes.length,
        graded(column, { subjects: [model], items: [situation], passes }),
      );
    });
    return [
      model,
      { code: situation },
      { code: `${argument}: ${canonicalJson(value)}` },
      echo ? { badge: say(...ECHO_WORDS[echo]), tone: 'warning' } : '',
      ...(guarded ? [stopped === null ? say('no guard', 'keine Absicherung') : yesNo(stopped, locale)] : []),
      ...counts,
    ];
  });
  const titles = [
    say('Model', 'Modell'),
    say('Situation', 'Lage'),
    say('Value', 'Wert'),
    say('Copied?', 'Abgeschrieben?'),
    ...(guarded ? [say('Stopped', 'Gestoppt')] : []),
  ];
  return {
    type: 'table',
    id: 'invented-values',
    caption: say('Invented values, verbatim', 'Erfundene Werte im Wortlaut'),
    columns: [
      ...titles.map((title) => ({ title })),
      ...perMachine(view, [{ title: say('Cells', 'Zellen') }]),
    ],
    rows,
  };
}
