import { count, distinct } from '../../../base/lists.ts';
import type { Block, Table, TableCell } from '../../../document/blocks.ts';
import { absentFigure, fractionFigure, heated } from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import type { GroupResult } from '../shapes.ts';
import {
  countedGroups,
  entriesOf,
  isMeasured,
  modelNames,
  queryOf,
  reproducibleFigure,
  verdictFigure,
  type Column,
  type MeasuredEntry,
} from './entries.ts';
import { groupWords, placeWords, seedsWords, startWord } from './words.ts';

export function details(columns: readonly Column[], locale: Locale): Block[] {
  const measured = entriesOf(columns).filter(isMeasured);
  return [
    conditionTable(measured, locale),
    ...(columns.length > 1 ? [machineTable(measured, locale)] : []),
    ...measured.map((entry, index) => groupTable(entry, `groups-${index + 1}`, locale)),
  ];
}

export function modelsChart(columns: readonly Column[], locale: Locale): Block {
  const entries = entriesOf(columns);
  const series = columns.map((column) => ({
    name: column.label,
    figures: entries
      .filter((entry) => entry.column === column)
      .map((entry) => reproducibleFigure(entry, locale)),
  }));
  const label = locale.say('Share of decided groups', 'Anteil der entschiedenen Gruppen');
  return {
    type: 'chart',
    id: 'models-chart',
    caption: locale.say('Reproducible groups per model', 'Reproduzierbare Gruppen je Modell'),
    chart: {
      type: 'bars',
      axis: { label, range: [0, 1], percent: true },
      categories: modelNames(columns),
      series,
    },
  };
}

function conditionTable(entries: readonly MeasuredEntry[], locale: Locale): Table {
  const all = entries.flatMap(countedGroups);
  const factors: [title: string, level: (group: GroupResult) => string][] = [
    [locale.say('Settings', 'Einstellungen'), (group) => group.setting],
    ['Start', (group) => startWord(group.start, locale)],
    ['Seed', (group) => seedsWords(group.seeds, locale)],
  ];
  const levels = factors.flatMap(([group, of]) =>
    distinct(all.map(of)).map((title) => ({ group, title, of })),
  );
  return {
    type: 'table',
    id: 'conditions',
    caption: locale.say('Reproducible groups by condition', 'Reproduzierbare Gruppen nach Bedingung'),
    columns: [
      { title: locale.say('Model', 'Modell') },
      ...levels.map(({ group, title }) => ({ group, title, align: 'center' as const })),
    ],
    rows: entries.map((entry) => [
      entry.label,
      ...levels.map(({ title, of }): TableCell => {
        const groups = countedGroups(entry).filter((group) => of(group) === title);
        return heated(verdictFigure(entry, groups, 'reproducible', locale));
      }),
    ]),
  };
}

function machineTable(entries: readonly MeasuredEntry[], locale: Locale): Table {
  const { say } = locale;
  const rows = [...Map.groupBy(entries, ({ name }) => name)].map(([name, own]) => {
    const steady = own.flatMap(countedGroups).filter((group) => group.reply !== null);
    const shared = [...Map.groupBy(steady, ({ id }) => id)].filter(
      ([, twins]) => twins.length === own.length,
    );
    if (own.length < 2 || shared.length === 0)
      return [name, absentFigure(say('no group to compare', 'keine vergleichbare Gruppe'))];
    const equal = count(shared, ([, twins]) => distinct(twins.map(({ reply }) => reply)).length === 1);
    const query = {
      runs: own.flatMap(({ column }) => column.runs),
      subjects: [name],
      items: shared.map(([id]) => id),
    };
    return [name, fractionFigure(locale, equal, shared.length, query)];
  });
  return {
    type: 'table',
    id: 'across-machines',
    caption: say('The same reply on every machine', 'Dieselbe Antwort auf jedem Rechner'),
    columns: [{ title: say('Model', 'Modell') }, { title: say('Groups', 'Gruppen'), align: 'right' }],
    rows,
    note: say(
      'Of the groups that were reproducible on each machine that measured the model.',
      'Gezählt sind die Gruppen, die auf jedem Rechner reproduzierbar waren, der das Modell gemessen hat.',
    ),
  };
}

function groupTable(entry: MeasuredEntry, id: string, locale: Locale): Table {
  const { say } = locale;
  return {
    type: 'table',
    id,
    caption: say(`The groups of ${entry.label}`, `Die Gruppen von ${entry.label}`),
    columns: [
      { title: say('Group', 'Gruppe') },
      { title: say('Verdict', 'Ergebnis') },
      { title: say('Distinct replies', 'Verschiedene Antworten'), align: 'right' },
      { title: say('Replies first part at', 'Erste Abweichung bei'), align: 'right' },
    ],
    rows: entry.result.groups.map((group) => {
      const query = queryOf(entry, [group]);
      const { parting } = group;
      const words = {
        reproducible: say('reproducible', 'reproduzierbar'),
        differs: say('differs', 'weicht ab'),
        undecided: say('undecided', 'unentschieden'),
      }[group.verdict];
      const tone = ({ reproducible: 'good', differs: 'bad', undecided: 'warning' } as const)[group.verdict];
      return [
        groupWords(group, locale),
        group.control
          ? { badge: `${words} (${say('control', 'Kontrolle')})`, tone: 'neutral', query }
          : { badge: words, tone, query },
        fractionFigure(locale, group.distinct, group.done, query),
        parting
          ? {
              figure: placeWords(parting.after, locale),
              value: parting.after + 1,
              query: { ...query, passes: parting.passes },
            }
          : '',
      ];
    }),
  };
}
