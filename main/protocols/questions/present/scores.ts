import type { CellQuery } from '../../../base/cells.ts';
import { distinct } from '../../../base/lists.ts';
import { jointRoster } from '../../../base/rig.ts';
import type { Block, Figure, Table, TableCell, Text } from '../../../document/blocks.ts';
import {
  countFigure,
  fractionFigure,
  heated,
  notMeasured,
  percentFigure,
  withPercentInterval,
} from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import { field, picking } from '../../../document/paths.ts';
import { differenceWords, isClear } from '../../chat/present/effects.ts';
import { entrantTitle } from '../../chat/present/speed.ts';
import type { ResultColumn } from '../../protocol.ts';
import { ITEMS_SOURCE, type QuestionShapes, type Score } from '../shapes.ts';

export type Column = ResultColumn<QuestionShapes>;

/** A model in one setup on one machine. */
export interface Entrant {
  title: string;
  column: Column;
  subject: string;
  variant: string;
  scores: Score[];
}

/** More bars to a model cannot be told apart. */
const MOST_CHARTED_SOURCES = 4;

export function entrantsOf(columns: readonly Column[]): Entrant[] {
  const subjects = jointRoster(columns.map(({ rig }) => rig)).map(({ name }) => name);
  return subjects.flatMap((subject) =>
    columns.flatMap((column) =>
      [
        ...Map.groupBy(
          column.summary.scores.filter((score) => score.subject === subject),
          ({ variant }) => variant,
        ),
      ].map(([variant, scores]) => ({
        title: entrantTitle(subject, variant, column, columns),
        column,
        subject,
        variant,
        scores,
      })),
    ),
  );
}

export function sourcesIn(columns: readonly Column[]): string[] {
  return distinct(columns.flatMap(({ summary }) => summary.sources.map(({ source }) => source)));
}

export function sourceTitle(source: string, { say }: Locale): string {
  return source === ITEMS_SOURCE ? say('own questions', 'eigene Fragen') : source;
}

export function queryOfScore(
  { runs }: Column,
  { subject, variant, source }: Pick<Score, 'subject' | 'variant' | 'source'>,
): CellQuery {
  return { runs, subjects: [subject], variants: [variant], sources: [source], statuses: ['done'] };
}

function pathOf({ subject, variant, source }: Score, rest: string): string {
  return `scores${picking({ subject, variant, source })}.${rest}`;
}

export function rateFigure(locale: Locale, column: Column, score: Score | undefined): Figure {
  if (!score) return notMeasured(locale);
  const { passed, of, interval } = score;
  const figure = {
    ...percentFigure(locale, passed, of, queryOfScore(column, score)),
    path: pathOf(score, 'rate | percent'),
  };
  return withPercentInterval(locale, figure, interval);
}

export function scoresTable(columns: readonly Column[], locale: Locale): Table {
  const { say } = locale;
  const [entrants, sources] = [entrantsOf(columns), sourcesIn(columns)];
  const any = (key: 'unreadable' | 'ungraded'): boolean =>
    entrants.some(({ scores }) => scores.some((score) => score[key] > 0));
  const counted =
    (key: 'wrong' | 'unreadable' | 'ungraded') =>
    (column: Column, score: Score): TableCell => {
      const cells: Partial<CellQuery> =
        key === 'ungraded' ? { statuses: ['truncated', 'error', 'missing'] } : { grade: { outcome: [key] } };
      return {
        ...countFigure(locale, score[key], { ...queryOfScore(column, score), ...cells }),
        path: pathOf(score, key),
      };
    };
  const measures: [title: string, isShown: boolean, cell: (column: Column, score: Score) => TableCell][] = [
    [say('Right', 'Richtig'), true, (column, score) => heated(rateFigure(locale, column, score))],
    [
      say('Answers', 'Antworten'),
      sources.length === 1,
      (column, score) => ({
        ...fractionFigure(locale, score.passed, score.of, queryOfScore(column, score)),
        path: pathOf(score, 'passed | of'),
      }),
    ],
    [say('Wrong', 'Falsch'), sources.length === 1, counted('wrong')],
    [say('Unreadable', 'Nicht lesbar'), sources.length === 1 || any('unreadable'), counted('unreadable')],
    [say('Not graded', 'Unbewertet'), any('ungraded'), counted('ungraded')],
  ];
  const shown = measures.filter(([, isShown]) => isShown);
  const notes = [
    say('In brackets: the 95% interval.', 'In Klammern: das 95-%-Intervall.'),
    any('unreadable') &&
      say(
        'Unreadable: the answer held nothing to compare, and does not count as right.',
        'Nicht lesbar: Die Antwort enthielt nichts Vergleichbares und zählt nicht als richtig.',
      ),
    any('ungraded') &&
      say(
        'Not graded: cut off, failed or missing, and left out of the share.',
        'Unbewertet: abgeschnitten, fehlgeschlagen oder nicht gemessen; im Anteil nicht enthalten.',
      ),
  ];
  return {
    type: 'table',
    id: 'scores',
    caption: say('Right answers per model', 'Richtige Antworten je Modell'),
    columns: [
      { title: say('Model', 'Modell') },
      ...sources.flatMap((source) =>
        shown.map(([title]) => ({
          title,
          align: 'right' as const,
          group: sources.length > 1 ? sourceTitle(source, locale) : undefined,
        })),
      ),
    ],
    rows: entrants.map(({ title, column, scores }) => [
      title,
      ...sources.flatMap((source) => {
        const score = scores.find((one) => one.source === source);
        return shown.map(([, , cell]) => (score ? cell(column, score) : notMeasured(locale)));
      }),
    ]),
    note: notes.filter(Boolean).join(' '),
  };
}

export function scoresChart(columns: readonly Column[], locale: Locale): Block {
  const { say } = locale;
  const [entrants, sources] = [entrantsOf(columns), sourcesIn(columns)];
  const some =
    sources.length > MOST_CHARTED_SOURCES
      ? say(` The first ${MOST_CHARTED_SOURCES} sources.`, ` Die ersten ${MOST_CHARTED_SOURCES} Quellen.`)
      : '';
  return {
    type: 'chart',
    id: 'models-chart',
    caption: say('All models at a glance', 'Alle Modelle im Überblick'),
    chart: {
      type: 'bars',
      axis: { label: say('Right answers', 'Richtige Antworten'), range: [0, 1], percent: true },
      categories: entrants.map(({ title }) => title),
      series: sources.slice(0, MOST_CHARTED_SOURCES).map((source) => ({
        name: sourceTitle(source, locale),
        figures: entrants.map(({ column, scores }) =>
          rateFigure(
            locale,
            column,
            scores.find((score) => score.source === source),
          ),
        ),
      })),
    },
    note: say('Whiskers: 95% intervals.', 'Fehlerbalken: 95-%-Intervalle.') + some,
  };
}

export function differencesTable(columns: readonly Column[], locale: Locale): Table[] {
  const { say } = locale;
  const hasSources = sourcesIn(columns).length > 1;
  const rows = columns.flatMap((column) =>
    column.summary.differences
      // Each pair is there both ways. The better model stands first.
      .filter(({ difference, subject, against }) => (difference ? difference > 0 : subject < against))
      .map((one): Text[] => {
        const query = { ...queryOfScore(column, one), subjects: [one.subject, one.against] };
        return [
          entrantTitle(one.subject, one.variant, column, columns),
          one.against,
          ...(hasSources ? [sourceTitle(one.source, locale)] : []),
          differenceWords(locale, one, query),
          isClear(one) ? { strong: say('yes', 'ja') } : say('no', 'nein'),
        ];
      }),
  );
  if (rows.length === 0) return [];
  const titles = [
    say('Model', 'Modell'),
    say('Against', 'Gegen'),
    ...(hasSources ? [say('Source', 'Quelle')] : []),
    say('Lead, 95% interval', 'Vorsprung, 95-%-Intervall'),
    say('Clear', 'Belegt'),
  ];
  return [
    {
      type: 'table',
      id: 'differences',
      caption: say('Model against model, question by question', 'Modell gegen Modell, Frage für Frage'),
      columns: titles.map((title) => ({ title })),
      rows,
      note: say(
        'In percentage points, on the questions that both have graded. A lead is clear if its interval excludes zero.',
        'In Prozentpunkten, auf den Fragen, die bei beiden bewertet sind. Ein Vorsprung ist belegt, wenn sein Intervall null ausschließt.',
      ),
    },
  ];
}

export function checksTable(columns: readonly Column[], locale: Locale): Table[] {
  const { say } = locale;
  const entrants = entrantsOf(columns);
  const names = distinct(
    entrants.flatMap(({ scores }) => scores.flatMap(({ checks }) => Object.keys(checks))),
  );
  if (names.length < 2) return [];
  return [
    {
      type: 'table',
      id: 'checks',
      caption: say('Each check by itself', 'Jede Prüfung für sich'),
      columns: [say('Model', 'Modell'), say('Source', 'Quelle'), ...names].map((title, index) => ({
        title,
        align: index < 2 ? 'left' : 'right',
      })),
      rows: entrants.flatMap(({ title, column, scores }) =>
        scores.map((score) => [
          title,
          sourceTitle(score.source, locale),
          ...names.map((name) => {
            const tally = Object.hasOwn(score.checks, name) ? score.checks[name] : undefined;
            if (!tally) return notMeasured(locale);
            return heated({
              ...fractionFigure(locale, tally.passed, tally.of, queryOfScore(column, score)),
              path: pathOf(score, `checks${field(name)}.passed | of`),
            });
          }),
        ]),
      ),
    },
  ];
}
