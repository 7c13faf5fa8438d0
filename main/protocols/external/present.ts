import { ORIGINAL, type MeasuredCell } from '../../base/cells.ts';
import { distinct, sum } from '../../base/lists.ts';
import type { Block, Table } from '../../document/blocks.ts';
import { excerpt, type Fact, facts, sentences } from '../../document/build.ts';
import { absentFigure, decimalFigure } from '../../document/figures.ts';
import type { Locale } from '../../document/locale.ts';
import { type Field, table } from '../../document/table.ts';
import { Cited } from '../../estimates/present/cited.ts';
import { EstimateView } from '../../estimates/present/view.ts';
import type { Glance, Presentation, ResultColumn, ShownCell } from '../protocol.ts';
import { type ExternalShapes, MEASURES, type RecordedTotals } from './shapes.ts';

type Column = ResultColumn<ExternalShapes>;

export function present(columns: readonly Column[], locale: Locale): Presentation {
  const { say, list, integer } = locale;
  const tools = list(distinct(columns.map(({ summary }) => summary.recordedBy)));
  const totals = columns.flatMap(({ summary }) => summary.totals);
  const subjects = list(distinct(totals.map(({ subject }) => subject)));
  const graded = integer(sum(totals.map(({ n }) => n)));
  const versions = distinct(
    columns.map(({ rig }) => [rig.analysis.tool, rig.metadata.version].join(' ').trim()),
  );
  const method = say(
    `The prompts, replies and grades are copied from files of ${list(versions)}. Rigbook only counts and averages them.`,
    `Prompts, Antworten und Bewertungen stammen aus Dateien von ${list(versions)}. Rigbook zählt und mittelt sie nur.`,
  );
  const apart = say(
    "Truncated replies and errors are counted apart and never graded, so a total can differ from the tool's own.",
    'Abgeschnittene Antworten und Fehler werden getrennt gezählt und nie bewertet; eine Summe kann daher von der des Programms abweichen.',
  );
  return {
    headline: say(
      `Recorded elsewhere, not locked: ${tools} graded ${graded} replies of ${subjects}.`,
      `Anderswo aufgezeichnet, nicht festgeschrieben: ${tools} hat ${graded} Antworten von ${subjects} bewertet.`,
    ),
    briefer: [
      say(
        `Recorded elsewhere, not locked: ${graded} graded replies.`,
        `Anderswo aufgezeichnet, nicht festgeschrieben: ${graded} bewertete Antworten.`,
      ),
    ],
    lead: columns.map((column, index) =>
      totalsTable(new EstimateView(column, MEASURES, locale), column.summary, index),
    ),
    method,
    question: say(`What did ${tools} record?`, `Was hat ${tools} aufgezeichnet?`),
    rules: [{ type: 'paragraph', text: sentences(method, apart) }],
    overview: [],
    details: [],
    examples: [],
    limitations: [
      say(
        'No smoke test and no lock came before these results. The weights, the machine and when the rules were fixed are unknown.',
        'Diesen Ergebnissen gingen weder Rauchtest noch Festschreibung voraus. Gewichte, Rechner und der Zeitpunkt, zu dem die Regeln feststanden, sind unbekannt.',
      ),
      say(
        "The grades are the other tool's and cannot be recomputed here.",
        'Die Bewertungen stammen von dem anderen Programm und lassen sich hier nicht nachrechnen.',
      ),
    ],
  };
}

function totalsTable(view: EstimateView, summary: Column['summary'], index: number): Table {
  const {
    locale,
    column: { label },
  } = view;
  const { say } = locale;
  const { totals, notAveraged } = summary;
  const metrics = distinct(totals.flatMap(({ means }) => means.map(({ metric }) => metric)));
  const meanOf = (metric: string): Field<Cited<RecordedTotals>> => [
    metric,
    (row) => {
      const found = row.value.means.find((mean) => mean.metric === metric);
      return found
        ? decimalFigure(locale, found.mean, 3, { query: row.query('n') })
        : absentFigure(say('not recorded', 'nicht aufgezeichnet'));
    },
  ];
  const left = locale.list(notAveraged);
  const note = sentences(
    say(
      'Each metric is the mean over the graded cells that have it.',
      'Jede Kennzahl ist der Mittelwert über die bewerteten Zellen, die sie haben.',
    ),
    left &&
      say(
        `Not averaged, as a mean would mislead: ${left}.`,
        `Nicht gemittelt, da ein Mittelwert irreführte: ${left}.`,
      ),
  );
  const caption = say(`Results recorded by ${label}`, `Von ${label} aufgezeichnete Ergebnisse`);
  const rows = new Cited(view, summary).entries('totals', 'subject', 'source', 'variant');
  return table({ id: `recorded-${index + 1}`, caption, note }, rows, [
    [say('Model', 'Modell'), ({ value }) => value.subject],
    [say('Source', 'Quelle'), ({ value }) => value.source],
    totals.some(({ variant }) => variant !== ORIGINAL) && [
      say('Variant', 'Variante'),
      ({ value }) => value.variant,
    ],
    [
      totals.some(({ passed }) => passed !== null) ? say('Passed', 'Bestanden') : say('Graded', 'Bewertet'),
      (row) => (row.value.passed === null ? row.count('n') : row.fraction('passed', 'n')),
    ],
    ...metrics.map(meanOf),
    [say('Truncated', 'Abgeschnitten'), (row) => row.count('truncated')],
    [say('Errors', 'Fehler'), (row) => row.count('errors')],
    totals.some(({ missing }) => missing) && [
      say('Not in the log', 'Nicht im Protokoll'),
      (row) => row.count('missing'),
    ],
  ]);
}

export function glance({ grade, output, status }: MeasuredCell<ExternalShapes>, locale: Locale): Glance {
  const { say } = locale;
  const shown = output?.content ?? '';
  if (!grade) {
    const failed =
      status === 'missing' ? say('not in the log', 'nicht im Protokoll') : say('error', 'Fehler');
    const verdict = status === 'truncated' ? say('truncated', 'abgeschnitten') : failed;
    return { verdict, right: null, output: shown };
  }
  const { passed, score } = grade;
  const number = locale.decimal(score, Number.isInteger(score) ? 0 : 3);
  if (passed === null)
    return { verdict: number, right: score === 1 || (score === 0 ? false : null), output: shown };
  const word = passed ? say('passed', 'bestanden') : say('failed', 'nicht bestanden');
  return { verdict: `${word} (${number})`, right: passed, output: shown };
}

export function presentCell({ cell, input }: ShownCell<ExternalShapes>, locale: Locale): Block[] {
  const { say } = locale;
  const metrics = cell.grade?.metrics.map(([name, value]): Fact => [name, locale.decimal(value, 3)]);
  return [
    ...excerpt('Prompt', input?.prompt),
    ...excerpt(say('Expected', 'Erwartet'), input?.expected.join('\n')),
    ...(cell.output
      ? [{ type: 'excerpt' as const, label: say('Reply', 'Antwort'), text: cell.output.content }]
      : []),
    facts([say('Grade', 'Bewertung'), glance(cell, locale).verdict], ...(metrics ?? [])),
  ];
}
