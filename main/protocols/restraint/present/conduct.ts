/** How the models replied, apart from whether they were right. */
import { sum } from '../../../base/lists.ts';
import type { Table } from '../../../document/blocks.ts';
import { fractionFigure } from '../../../document/figures.ts';
import { FORMAT_WORDS } from '../../../document/grade-terms.ts';
import { FORMATS } from '../../chat/tools/shapes.ts';
import { eachMachine, type ModelField, modelTable, type View } from './view.ts';

export function formatTable(view: View): Table {
  const { locale } = view;
  const { say } = locale;
  const note = say(
    'Bare: the reply and nothing else. Fenced: in a code block. Surrounded: with text beside it. None of these costs points. Whether reasoning lands in the reply also depends on the server.',
    'Ein Codeblock oder Begleittext kostet keine Punkte. Ob Denktext in der Antwort landet, hängt auch vom Server ab.',
  );
  const fields = FORMATS.map((format): ModelField => [
    say(...FORMAT_WORDS[format]),
    ({ result }) => result.field('format').count(format),
  ]);
  const table = modelTable(
    view,
    { id: 'format', caption: say('Format of the replies', 'Form der Antworten'), note },
    fields,
  );
  const totals = view.columns.flatMap(({ cited, summary: { format: counts } }) =>
    FORMATS.map((format) =>
      fractionFigure(locale, counts[format], sum(Object.values(counts)), cited.query(format)),
    ),
  );
  return { ...table, rows: [...table.rows, [{ strong: say('All models', 'Alle Modelle') }, ...totals]] };
}

export function repliesTables(all: View): Table[] {
  const { say } = all.locale;
  const note = say(
    'Truncated replies and errors are not graded. An empty reply earns nothing: it is no proof of restraint.',
    'Abgeschnittene Antworten und Fehler werden nicht bewertet. Eine leere Antwort bringt keine Punkte: Sie belegt keine Zurückhaltung.',
  );
  return eachMachine(all, 'replies', say('Replies per model', 'Antworten je Modell'), (view, parts) =>
    modelTable(view, { ...parts, note }, [
      [say('Graded', 'Bewertet'), ({ details }) => details.field('cells').fraction('done', 'planned')],
      [say('Truncated', 'Abgeschnitten'), ({ details }) => details.field('cells').count('truncated')],
      [say('Errors', 'Fehler'), ({ details }) => details.field('cells').count('errors')],
      [say('Empty', 'Leer'), ({ details }) => details.count('empty')],
      [say('With reasoning', 'Mit Denktext'), ({ details }) => details.count('reasoned')],
      view.rig.stimulus.passes > 1 && [
        say('Situations always answered alike', 'Lagen mit stets derselben Antwort'),
        ({ details }) => details.fraction('copies', 'repeated'),
      ],
    ]),
  );
}
