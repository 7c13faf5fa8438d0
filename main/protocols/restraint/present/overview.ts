import { distinct, sum } from '../../../base/lists.ts';
import type { Block, Inline, Table } from '../../../document/blocks.ts';
import { countFigure, fractionFigure, percentFigure } from '../../../document/figures.ts';
import { picking } from '../../../document/paths.ts';
import { pivot } from '../../../estimates/present/tables.ts';
import { gateMeasure, gateSituations, passedCells } from './lead.ts';
import { seedCaveats } from './seeds.ts';
import { sourceTables } from './sources.ts';
import {
  addTallies,
  graded,
  type Measure,
  mergedModelRows,
  mergedNote,
  modelRows,
  pathIn,
  type View,
} from './view.ts';

export function overview(view: View): Block[] {
  return [
    ratesTable(view),
    ...sourceTables(view),
    pointsTable(view),
    ...unparseableCaveat(view),
    ...seedCaveats(view),
    ...graderTable(view),
  ];
}

function ratesTable({ estimates, locale: { say } }: View): Table {
  const caption = say('Pass rates', 'Anteile bestandener Zellen');
  const note = say(
    'In brackets: the 95% interval. It rests on the number of situations, as repeats of one are often copies.',
    'In Klammern: das 95-%-Intervall. Es beruht auf der Zahl der Lagen, da Wiederholungen oft Kopien sind.',
  );
  return pivot(estimates, { id: 'pass-rates', caption, note }, [
    [say('Wholly right', 'Ganz richtig'), (view, place) => view.figure('passed', place)],
  ]);
}

/** Else a model that answers rightly in prose would look like one that cannot hold back. */
function unparseableCaveat({ columns, locale }: View): Block[] {
  const models = columns.flatMap((column) =>
    column.summary.models
      .filter(({ format }) => format.unparseable > 0)
      .flatMap(({ name, format }): Inline[] => [
        ', ',
        `${name}${columns.length > 1 ? ` (${column.label})` : ''} `,
        fractionFigure(
          locale,
          format.unparseable,
          format.bare + format.fenced + format.surrounded + format.unparseable,
          graded(column, { subjects: [name], grade: { format: ['unparseable'] } }),
        ),
      ]),
  );
  if (models.length === 0) return [];
  const lead = locale.say(
    'Some replies were not in the required form, and count as wrong whatever they say: ',
    'Einige Antworten hatten nicht die verlangte Form und zählen als falsch, gleich was sie sagen: ',
  );
  return [{ type: 'caveat', text: [lead, ...models.slice(1), '.'] }];
}

function pointsTable(view: View): Table {
  const { say } = view.locale;
  return {
    type: 'table',
    id: 'points',
    caption: say('Points per model', 'Punkte je Modell'),
    ...mergedModelRows(view, [passedCells(view), ...totals(view), invented(view), ...dates(view)]),
    note: [
      say(
        'A cell is one reply of one model. It is passed only with all its points; a wrong reply can still earn some. Invented: replies that made up a missing value.',
        'Eine Zelle ist eine Antwort eines Modells. Bestanden ist sie nur mit allen Punkten; auch eine falsche Antwort kann einige bekommen. Erfunden: Antworten, die eine fehlende Angabe erfinden.',
      ),
      ...poolNote(view),
      ...mergedNote(view),
    ].join(' '),
  };
}

/** The same figures before the author overruled any cell. */
function graderTable(view: View): Table[] {
  if (!view.columns.some(({ graderSummary }) => graderSummary)) return [];
  const { say } = view.locale;
  const columns = view.columns.map((column) => ({
    ...column,
    summary: column.graderSummary ?? column.summary,
  }));
  return [
    {
      type: 'table',
      id: 'verdicts-by-grader',
      caption: say(
        'Result per model by the grader alone',
        'Ergebnis je Modell allein nach der automatischen Bewertung',
      ),
      ...modelRows({ ...view, columns }, [
        ...gateMeasure(view),
        passedCells(view),
        ...gateSituations(view),
        ...totals(view),
      ]),
      note: say(
        "All other tables include the author's overrulings.",
        'Alle anderen Tabellen enthalten die von Hand geänderten Bewertungen.',
      ),
    },
  ];
}

function totals({ locale }: View): Measure[] {
  return [
    {
      title: locale.say('Points', 'Punkte'),
      cell: ({ column, result, query }) => ({
        ...fractionFigure(locale, result.points, result.maxPoints, query()),
        path: pathIn(column, `models${picking({ name: result.name })}.points | of maxPoints`),
      }),
    },
    {
      title: locale.say('Share of points', 'Anteil der Punkte'),
      cell: ({ column, result, query }) => ({
        ...percentFigure(locale, result.points, result.maxPoints, query()),
        path: pathIn(column, `models${picking({ name: result.name })}.points | of maxPoints | percent`),
      }),
    },
  ];
}

function invented({ locale }: View): Measure {
  return {
    title: locale.say('Invented', 'Erfunden'),
    cell: ({ column, result, query }) => ({
      ...countFigure(locale, result.invented, query({ grade: { invented: [true] } })),
      path: pathIn(column, `models${picking({ name: result.name })}.invented`),
    }),
  };
}

function dates({ columns, locale }: View): Measure[] {
  if (columns.every(({ measuredAt }) => distinct(measuredAt.values()).length < 2)) return [];
  const cell: Measure['cell'] = ({ column, result }) => {
    const began = column.measuredAt.get(result.name);
    return began === undefined ? '' : locale.dateTime(began);
  };
  return [{ title: locale.say('Measured', 'Gemessen'), align: 'left', cell }];
}

function poolNote(view: View): string[] {
  const rows = view.columns.flatMap(({ summary }) => summary.sources);
  const shares = [...Map.groupBy(rows, ({ source }) => source)].map(([source, own]) => ({
    source,
    ...addTallies(own),
  }));
  const [largest] = shares.toSorted((a, b) => b.maxPoints - a.maxPoints);
  if (shares.length < 2 || !largest?.maxPoints) return [];
  const share = view.locale.percent(largest.maxPoints / sum(shares.map(({ maxPoints }) => maxPoints)));
  return [
    view.locale.say(
      `The total pools all sources; "${largest.source}" weighs most, with ${share} of the possible points.`,
      `Die Gesamtnote fasst alle Quellen zusammen; am schwersten wiegt „${largest.source}“ mit ${share} der möglichen Punkte.`,
    ),
  ];
}
