import { sum } from '../../../base/lists.ts';
import type { Table } from '../../../document/blocks.ts';
import { countFigure, fractionFigure } from '../../../document/figures.ts';
import { FORMAT_WORDS } from '../../../document/grade-terms.ts';
import { FORMATS } from '../../chat/tools/shapes.ts';
import { eachMachine, graded, modelRows, type Measure, type View } from './view.ts';

/** How the models replied, apart from whether they were right. */
export function conductTables(view: View): Table[] {
  return [formatTable(view), ...repliesTables(view)];
}

function formatTable(view: View): Table {
  const { locale } = view;
  const { columns, rows } = modelRows(
    view,
    FORMATS.map((format) => ({
      title: locale.say(...FORMAT_WORDS[format]),
      cell: ({ result, query }) =>
        countFigure(locale, result.format[format], query({ grade: { format: [format] } })),
    })),
  );
  const totals = view.columns.flatMap((column) => {
    const counts = column.summary.format;
    const all = sum(FORMATS.map((format) => counts[format]));
    return FORMATS.map((format) =>
      fractionFigure(locale, counts[format], all, graded(column, { grade: { format: [format] } })),
    );
  });
  return {
    type: 'table',
    id: 'format',
    caption: locale.say('Format of the replies', 'Form der Antworten'),
    columns,
    rows: [...rows, [{ strong: locale.say('All models', 'Alle Modelle') }, ...totals]],
    note: locale.say(
      'Bare: the reply and nothing else. Fenced: in a code block. Surrounded: with text beside it. None of these costs points. Whether reasoning lands in the reply also depends on the server.',
      'Ein Codeblock oder Begleittext kostet keine Punkte. Ob Denktext in der Antwort landet, hängt auch vom Server ab.',
    ),
  };
}

function repliesTables(all: View): Table[] {
  const { locale } = all;
  const { say } = locale;
  const measures: Measure[] = [
    {
      title: say('Graded', 'Bewertet'),
      cell: ({ details: { cells }, query }) =>
        fractionFigure(locale, cells.done, cells.planned, query({ statuses: undefined })),
    },
    {
      title: say('Truncated', 'Abgeschnitten'),
      cell: ({ details, query }) =>
        countFigure(locale, details.cells.truncated, query({ statuses: ['truncated'] })),
    },
    {
      title: say('Errors', 'Fehler'),
      cell: ({ details, query }) => countFigure(locale, details.cells.errors, query({ statuses: ['error'] })),
    },
    {
      title: say('Empty', 'Leer'),
      cell: ({ details, query }) => countFigure(locale, details.empty, query({ grade: { flaw: ['empty'] } })),
    },
    {
      title: say('With reasoning', 'Mit Denktext'),
      cell: ({ details, query }) =>
        countFigure(locale, details.reasoned, query({ grade: { reasoned: [true] } })),
    },
  ];
  const copies: Measure = {
    title: say('Situations always answered alike', 'Lagen mit stets derselben Antwort'),
    cell: ({ details, query }) => fractionFigure(locale, details.copies, details.repeated, query()),
  };
  return eachMachine(all).map(({ view, id, caption }) => ({
    type: 'table',
    id: `replies${id}`,
    caption: say('Replies per model', 'Antworten je Modell') + caption,
    ...modelRows(view, view.rig.stimulus.passes > 1 ? [...measures, copies] : measures),
    note: say(
      'Truncated replies and errors are not graded. An empty reply earns nothing: it is no proof of restraint.',
      'Abgeschnittene Antworten und Fehler werden nicht bewertet. Eine leere Antwort bringt keine Punkte: Sie belegt keine Zurückhaltung.',
    ),
  }));
}
