import { ORIGINAL, type MeasuredCell } from '../../base/cells.ts';
import { distinct, sum } from '../../base/lists.ts';
import type { Block, Table, Text } from '../../document/blocks.ts';
import { absentFigure, countFigure, decimalFigure, fractionFigure } from '../../document/figures.ts';
import type { Locale } from '../../document/locale.ts';
import type { Glance, Presentation, ResultColumn, ShownCell } from '../protocol.ts';
import type { ExternalShapes } from './shapes.ts';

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
    lead: columns.map((column, index) => totalsTable(column, index, locale)),
    method: say(
      `The prompts, replies and grades are copied from files of ${list(versions)}. Rigbook only counts and averages them.`,
      `Prompts, Antworten und Bewertungen stammen aus Dateien von ${list(versions)}. Rigbook zählt und mittelt sie nur.`,
    ),
    question: say(`What did ${tools} record?`, `Was hat ${tools} aufgezeichnet?`),
    rules: [
      {
        type: 'paragraph',
        text: say(
          `The prompts, replies and grades are copied from files of ${list(versions)}. Rigbook only counts and averages them. Truncated replies and errors are counted apart and never graded, so a total can differ from the tool's own.`,
          `Prompts, Antworten und Bewertungen stammen aus Dateien von ${list(versions)}. Rigbook zählt und mittelt sie nur. Abgeschnittene Antworten und Fehler werden getrennt gezählt und nie bewertet; eine Summe kann daher von der des Programms abweichen.`,
        ),
      },
    ],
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

function totalsTable({ summary, runs, label }: Column, index: number, locale: Locale): Table {
  const { say } = locale;
  const { totals, notAveraged } = summary;
  const metrics = distinct(totals.flatMap(({ means }) => means.map(({ metric }) => metric)));
  const hasVerdicts = totals.some(({ passed }) => passed !== null);
  const hasGaps = totals.some(({ missing }) => missing);
  const hasVariants = totals.some(({ variant }) => variant !== ORIGINAL);
  const names = [
    say('Model', 'Modell'),
    say('Source', 'Quelle'),
    ...(hasVariants ? [say('Variant', 'Variante')] : []),
  ];
  const numbers = [
    hasVerdicts ? say('Passed', 'Bestanden') : say('Graded', 'Bewertet'),
    ...metrics,
    say('Truncated', 'Abgeschnitten'),
    say('Errors', 'Fehler'),
    ...(hasGaps ? [say('Not in the log', 'Nicht im Protokoll')] : []),
  ];
  const left = locale.list(notAveraged);
  return {
    type: 'table',
    id: `recorded-${index + 1}`,
    caption: say(`Results recorded by ${label}`, `Von ${label} aufgezeichnete Ergebnisse`),
    columns: [
      ...names.map((title) => ({ title })),
      ...numbers.map((title) => ({ title, align: 'right' as const })),
    ],
    rows: totals.map(
      ({ subject, source, variant, n, passed, means, truncated, errors, missing = 0 }): Text[] => {
        const all = { runs, subjects: [subject], sources: [source], variants: [variant] };
        const query = { ...all, statuses: ['done' as const] };
        const meanOf = (metric: string): Text => {
          const found = means.find((mean) => mean.metric === metric);
          return found
            ? decimalFigure(locale, found.mean, 3, { query })
            : absentFigure(say('not recorded', 'nicht aufgezeichnet'));
        };
        return [
          ...[subject, source, variant].slice(0, names.length),
          passed === null ? countFigure(locale, n, query) : fractionFigure(locale, passed, n, query),
          ...metrics.map(meanOf),
          countFigure(locale, truncated, { ...all, statuses: ['truncated'] }),
          countFigure(locale, errors, { ...all, statuses: ['error'] }),
          ...(hasGaps ? [countFigure(locale, missing, { ...all, statuses: ['missing'] })] : []),
        ];
      },
    ),
    note: [
      say(
        'Each metric is the mean over the graded cells that have it.',
        'Jede Kennzahl ist der Mittelwert über die bewerteten Zellen, die sie haben.',
      ),
      left &&
        say(
          ` Not averaged, as a mean would mislead: ${left}.`,
          ` Nicht gemittelt, da ein Mittelwert irreführte: ${left}.`,
        ),
    ],
  };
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
  const excerpt = (label: string, text: string | undefined): Block[] =>
    text === undefined ? [] : [{ type: 'excerpt', label, text }];
  const metrics = cell.grade?.metrics.map(([name, value]): [string, Text] => [
    name,
    locale.decimal(value, 3),
  ]);
  return [
    ...excerpt('Prompt', input?.prompt),
    ...excerpt(say('Expected', 'Erwartet'), input?.expected.join('\n') || undefined),
    ...excerpt(say('Reply', 'Antwort'), cell.output?.content),
    { type: 'facts', items: [[say('Grade', 'Bewertung'), glance(cell, locale).verdict], ...(metrics ?? [])] },
  ];
}
