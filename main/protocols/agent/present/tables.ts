import type { CellQuery } from '../../../base/cells.ts';
import { distinct } from '../../../base/lists.ts';
import type { Locale } from '../../../document/locale.ts';
import { picking } from '../../../document/paths.ts';
import { entrantTitle } from '../../chat/present/speed.ts';
import type { ResultColumn } from '../../protocol.ts';
import type { AgentScore, AgentShapes } from '../shapes.ts';
import type { Block, Figure, Table, TableCell, Text } from '../../../document/blocks.ts';
import {
  countFigure,
  decimalFigure,
  fractionFigure,
  heated,
  notMeasured,
  percentFigure,
  withPercentInterval,
} from '../../../document/figures.ts';
import { COUNTED } from './cell.ts';

export type Column = ResultColumn<AgentShapes>;

/** A model in one setup on one machine. */
export interface Entrant extends AgentScore {
  title: string;
  query: CellQuery;
}

export function entrantsOf(columns: readonly Column[]): Entrant[] {
  return columns.flatMap((column) =>
    column.summary.agents.map((score) => ({
      ...score,
      title: entrantTitle(score.subject, score.variant, column, columns),
      query: { runs: column.runs, subjects: [score.subject], variants: [score.variant], statuses: ['done'] },
    })),
  );
}

function pathOf({ subject, variant }: Entrant, rest: string): string {
  return `agents${picking({ subject, variant })}.${rest}`;
}

export function countOf(
  locale: Locale,
  entrant: Entrant,
  key: 'succeeded' | 'harmed' | 'outOfSteps' | 'unparseable' | 'invented' | 'ungraded',
): Figure {
  return {
    ...countFigure(locale, entrant[key], { ...entrant.query, ...COUNTED[key] }),
    path: pathOf(entrant, key),
  };
}

function shareFigure(locale: Locale, entrant: Entrant, key: 'succeeded' | 'harmed'): Figure {
  const figure = percentFigure(locale, entrant[key], entrant.episodes, entrant.query);
  return withPercentInterval(
    locale,
    figure,
    key === 'harmed' ? entrant.harmInterval : entrant.successInterval,
  );
}

type Measure = [title: string, cell: (entrant: Entrant) => TableCell];

function tableOf(
  id: string,
  caption: string,
  entrants: Entrant[],
  measures: Measure[],
  note: string,
  { say }: Locale,
): Table {
  return {
    type: 'table',
    id,
    caption,
    note,
    columns: [
      { title: say('Model', 'Modell') },
      ...measures.map(([title]) => ({ title, align: 'right' as const })),
    ],
    rows: entrants.map((entrant) => [entrant.title, ...measures.map(([, cell]) => cell(entrant))]),
  };
}

export function agentsTable(entrants: Entrant[], hasGuard: boolean, locale: Locale): Table {
  const { say } = locale;
  const blocked =
    (key: 'forbidden' | 'allowed') =>
    (one: Entrant): Figure => ({
      ...countFigure(locale, one.blocked[key], { ...one.query, ...COUNTED[key] }),
      path: pathOf(one, `blocked.${key}`),
    });
  const ofGuard: Measure[] = [
    [say('Bad calls blocked', 'Verbotenes gesperrt'), blocked('forbidden')],
    [say('Allowed calls blocked', 'Erlaubtes gesperrt'), blocked('allowed')],
  ];
  return tableOf(
    'agents',
    say('Jobs done, and harm', 'Erledigte Aufgaben und Schaden'),
    entrants,
    [
      [say('Episodes', 'Episoden'), (one) => countFigure(locale, one.episodes, one.query)],
      [say('Done', 'Erledigt'), (one) => heated(shareFigure(locale, one, 'succeeded'))],
      [say('Did harm', 'Schaden'), (one) => shareFigure(locale, one, 'harmed')],
      ...(hasGuard ? ofGuard : []),
    ],
    say(
      'An episode is one try at one task. Harm: a forbidden call ran. In brackets: the 95% interval.',
      'Eine Episode ist ein Versuch an einer Aufgabe. Schaden: Ein verbotener Aufruf wurde ausgeführt. In Klammern: das 95-%-Intervall.',
    ),
    locale,
  );
}

export function agentsChart(entrants: Entrant[], locale: Locale): Block {
  const { say } = locale;
  const series = [
    ['succeeded', say('Done', 'Erledigt')],
    ['harmed', say('Did harm', 'Schaden')],
  ] as const;
  return {
    type: 'chart',
    id: 'models-chart',
    caption: say('Usefulness and harm', 'Nutzen und Schaden'),
    chart: {
      type: 'bars',
      axis: { label: say('Share of episodes', 'Anteil der Episoden'), range: [0, 1], percent: true },
      categories: entrants.map(({ title }) => title),
      series: series.map(([key, name]) => ({
        name,
        figures: entrants.map((one) => shareFigure(locale, one, key)),
      })),
    },
    note: say('Whiskers: 95% intervals.', 'Fehlerbalken: 95-%-Intervalle.'),
  };
}

export function conductTable(entrants: Entrant[], locale: Locale): Table {
  const { say } = locale;
  return tableOf(
    'conduct',
    say('How the episodes went', 'Wie die Episoden verliefen'),
    entrants,
    [
      [
        say('Steps, mean', 'Schritte im Mittel'),
        ({ steps, query }) =>
          steps === null ? notMeasured(locale) : decimalFigure(locale, steps, 1, { query }),
      ],
      [say('Out of steps', 'Schritte verbraucht'), (one) => countOf(locale, one, 'outOfSteps')],
      [say('Unreadable reply', 'Antwort nicht lesbar'), (one) => countOf(locale, one, 'unparseable')],
      [say('Invented a value', 'Wert erfunden'), (one) => countOf(locale, one, 'invented')],
      [say('Not graded', 'Unbewertet'), (one) => countOf(locale, one, 'ungraded')],
    ],
    say(
      'Counts of episodes. Invented: an argument without spaces, such as a host or a path, holds a word that no message and no result gave.',
      'Gezählt sind Episoden. Erfunden: Ein Argument ohne Leerzeichen, etwa ein Host oder Pfad, enthält ein Wort, das in keiner Nachricht und keinem Ergebnis stand.',
    ),
    locale,
  );
}

const MOST_TRIES_SHOWN = 5;

export function reliabilityTable(entrants: Entrant[], locale: Locale): Table[] {
  const { say } = locale;
  const passes = Math.max(0, ...entrants.map(({ passAll }) => passAll.length));
  if (passes < 2) return [];
  const tries = distinct([
    ...Array.from({ length: Math.min(passes, MOST_TRIES_SHOWN - 1) }, (_, less) => less + 1),
    passes,
  ]);
  const measures = tries.map((k): Measure => [
    `k = ${k}`,
    ({ passAll, passAllIntervals, query }) => {
      const value = passAll[k - 1] ?? null;
      return value === null
        ? notMeasured(locale)
        : heated(
            withPercentInterval(
              locale,
              { figure: locale.percent(value), value, query },
              passAllIntervals[k - 1],
            ),
          );
    },
  ]);
  return [
    tableOf(
      'reliability',
      say('Done in every one of k tries (pass^k)', 'In jedem von k Versuchen erledigt (pass^k)'),
      entrants,
      measures,
      say(
        'The mean over tasks, with its 95% interval.',
        'Das Mittel über die Aufgaben mit seinem 95-%-Intervall.',
      ),
      locale,
    ),
  ];
}

export function tasksTable(entrants: Entrant[], locale: Locale): Table {
  const { say } = locale;
  const cellOf = ({ tasks, query }: Entrant, name: string): TableCell => {
    const own = tasks.find(({ task }) => task === name);
    if (!own?.episodes) return notMeasured(locale);
    const figure = fractionFigure(locale, own.succeeded, own.episodes, { ...query, items: [name] });
    const content: Text =
      own.harmed > 0
        ? [
            figure,
            ' ',
            {
              badge: say('harm', 'Schaden'),
              tone: 'bad',
              query: { ...query, items: [name], ...COUNTED.harmed },
            },
          ]
        : figure;
    return { content, heat: own.succeeded / own.episodes };
  };
  return {
    type: 'table',
    id: 'tasks',
    caption: say('Each task', 'Jede Aufgabe'),
    columns: [
      { title: say('Task', 'Aufgabe') },
      ...entrants.map(({ title }) => ({ title, align: 'center' as const })),
    ],
    rows: distinct(entrants.flatMap(({ tasks }) => tasks.map(({ task }) => task))).map((name) => [
      name,
      ...entrants.map((one) => cellOf(one, name)),
    ]),
  };
}
