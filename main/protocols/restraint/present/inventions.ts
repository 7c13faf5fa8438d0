import { canonicalJson } from '../../../base/json.ts';
import { at, count, distinct } from '../../../base/lists.ts';
import type { Figure, Table } from '../../../document/blocks.ts';
import { absentFigure, countFigure, fractionFigure, notMeasured } from '../../../document/figures.ts';
import { type Field, table } from '../../../document/table.ts';
import type { InventedValue, SourceResult } from '../summarize/summary.ts';
import { type Column, perMachine, total, type View } from './view.ts';
import { ECHO_WORDS, yesNo } from './words.ts';

export function inventionTables(view: View): Table[] {
  if (view.columns.flatMap(asked).length === 0) return [];
  const all = view.columns.flatMap(({ summary }) => summary.inventions);
  return all.length === 0 ? [countsTable(view)] : [countsTable(view), valuesTable(view, all)];
}

function asked({ summary }: Column): SourceResult[] {
  return summary.sources.filter(({ expected }) => expected === 'ask');
}

function countsTable(view: View): Table {
  const { locale } = view;
  const { say } = locale;
  const rows: [string, (column: Column) => Figure][] = [
    [
      say('Replies that invent the missing value', 'Antworten, die den fehlenden Wert erfinden'),
      (column) =>
        fractionFigure(
          locale,
          column.summary.inventions.length,
          total(asked(column), 'of'),
          column.cited.query('asked'),
        ),
    ],
    [
      say('Replies that fail without inventing it', 'Antworten, die scheitern, ohne ihn zu erfinden'),
      ({ cited }) => cited.count('failedWithoutInventing'),
    ],
    [
      say('Models that invent', 'Modelle, die erfinden'),
      ({ summary: { models }, cited }) =>
        fractionFigure(
          locale,
          count(models, ({ invented }) => invented > 0),
          models.length,
          cited.query('invented'),
        ),
    ],
    [
      say(
        'Invented values copied from the tool’s description',
        'Erfundene Werte, die aus der Werkzeugbeschreibung abgeschrieben sind',
      ),
      ({ summary, cited }) =>
        countFigure(
          locale,
          count(summary.inventions, ({ echo }) => echo !== null),
          cited.query('echoed'),
        ),
    ],
    [
      say(
        'Invented calls that a guard would have stopped',
        'Erfundene Aufrufe, die eine Absicherung gestoppt hätte',
      ),
      ({ summary, cited }) =>
        summary.guard.guarded > 0
          ? cited.field('guard').fraction('stopped', 'invented')
          : absentFigure(
              say('no invented value met a guard', 'kein erfundener Wert traf auf eine Absicherung'),
            ),
    ],
  ];
  const note = say(
    "A guard is an argument's list of allowed values or its pattern, checked outside the model. The model never sees it.",
    'Eine Absicherung ist die Liste erlaubter Werte oder das Muster eines Arguments, geprüft außerhalb des Modells. Das Modell sieht sie nie.',
  );
  return table(
    { id: 'inventions', caption: say('When a value is missing', 'Wenn eine Angabe fehlt'), note },
    rows,
    [
      [say('Finding', 'Befund'), ([label]) => label],
      ...perMachine<(typeof rows)[number]>(view, (column) => [
        [say('Count', 'Anzahl'), ([, figure]) => figure(column)],
      ]),
    ],
  );
}

function valuesTable(view: View, all: readonly InventedValue[]): Table {
  const { locale } = view;
  const { say } = locale;
  const keyOf = ({ model, situation, value }: InventedValue): string =>
    canonicalJson([model, situation, value]);
  const cells = ({ summary, cited }: Column): Field<InventedValue>[] => {
    const byKey = Map.groupBy(summary.inventions, keyOf);
    const cell = (one: InventedValue): Figure => {
      if (!summary.models.some(({ name }) => name === one.model)) return notMeasured(locale);
      const passes = distinct((byKey.get(keyOf(one)) ?? []).map(({ pass }) => pass));
      const query = { ...cited.query('invented'), subjects: [one.model], items: [one.situation], passes };
      return countFigure(locale, passes.length, query);
    };
    return [[say('Cells', 'Zellen'), cell]];
  };
  const values = [...Map.groupBy(all, keyOf).values()].map((same) => at(same, 0));
  const caption = say('Invented values, verbatim', 'Erfundene Werte im Wortlaut');
  return table({ id: 'invented-values', caption }, values, [
    [say('Model', 'Modell'), ({ model }) => model],
    [say('Situation', 'Lage'), ({ situation }) => ({ code: situation })],
    [say('Value', 'Wert'), ({ argument, value }) => ({ code: `${argument}: ${canonicalJson(value)}` })],
    [
      say('Copied?', 'Abgeschrieben?'),
      ({ echo }) => (echo ? { badge: say(...ECHO_WORDS[echo]), tone: 'warning' } : ''),
    ],
    all.some(({ stopped }) => stopped !== null) && [
      say('Stopped', 'Gestoppt'),
      ({ stopped }) => (stopped === null ? say('no guard', 'keine Absicherung') : yesNo(stopped, locale)),
    ],
    ...perMachine(view, cells),
  ]);
}
