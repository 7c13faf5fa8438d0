import type { CellQuery } from '../../../base/cells.ts';
import { at, distinct } from '../../../base/lists.ts';
import type { Block, Figure, Table } from '../../../document/blocks.ts';
import { sentences } from '../../../document/build.ts';
import type { Point } from '../../../document/draw/scene.ts';
import { absentFigure, countFigure, decimalFigure } from '../../../document/figures.ts';
import { type Locale, wordFor, type Wording } from '../../../document/locale.ts';
import { picking } from '../../../document/paths.ts';
import { type Field, table } from '../../../document/table.ts';
import { subjectTitle } from '../../../estimates/present/view.ts';
import type { ResultColumn } from '../../protocol.ts';
import type { ChatShapes } from '../shapes.ts';
import type { SpeedEntry, SpeedMeasure } from '../speed.ts';
import { speedDigits } from '../summarize.ts';

type Column = ResultColumn<ChatShapes>;

export interface ShownSpeed extends SpeedEntry {
  title: string;
  column: Column;
  /** Where a lab shared the subjects out. */
  machine?: string;
  query: CellQuery;
}

const FEW_TOKENS = 10;
/** More names than this make a legend that nobody reads. */
const MOST_NAMED = 24;

const ABSENCES: Readonly<Record<string, Wording>> = {
  'not reported': [
    'the server or the release did not report it',
    'vom Server oder von dieser Version nicht erfasst',
  ],
  'not streamed': [
    'the tokens did not arrive one by one, so the clock shows no pace',
    'die Token kamen nicht einzeln an, die Uhr zeigt daher kein Tempo',
  ],
  'reasoning not counted': [
    'the server’s counts leave the reasoning out',
    'die Zählung des Servers lässt den Denktext aus',
  ],
  'only cached prompts': ['every warm prompt was a repeat', 'jeder warme Prompt war eine Wiederholung'],
  'no warm request': ['no request found the model loaded', 'bei keiner Anfrage war das Modell schon geladen'],
  'loaded already': ['the model was loaded already', 'das Modell war schon geladen'],
};

export function speedsIn(columns: readonly Column[]): ShownSpeed[] {
  return columns.flatMap((column) =>
    (column.summary.speed ?? []).map((entry) => ({
      ...entry,
      column,
      machine: column.measuredOn?.get(entry.subject),
      title: subjectTitle(entry.subject, entry.variant, columns.length > 1 ? column.label : null),
      query: {
        runs: column.runs,
        subjects: [entry.subject],
        variants: column.rig.stimulus.setups && [entry.variant],
        statuses: ['done', 'truncated'],
      },
    })),
  );
}

export function speedFigure(locale: Locale, entry: ShownSpeed, key: SpeedMeasure | 'loadSeconds'): Figure {
  const { subject, variant, query } = entry;
  const value = entry[key];
  if (value === null) return absentFigure(wordFor(ABSENCES, entry.absent[key] ?? 'not reported', locale));
  const write = (number: number): string => locale.decimal(number, speedDigits(key));
  const spread = key === 'loadSeconds' ? undefined : entry.spread[key];
  const isWide = spread && write(spread.low) !== write(spread.high);
  return {
    figure: write(value),
    value,
    query,
    interval: isWide ? { ...spread, text: `(${write(spread.low)}–${write(spread.high)})` } : undefined,
    path: `speed${picking({ subject, variant })}.${key}`,
  };
}

export function isSharedOut(columns: readonly Column[]): boolean {
  return columns.some(({ measuredOn }) => measuredOn);
}

/** Each machine of a split campaign has a table of its own. */
function perMachine(columns: readonly Column[], tableOf: (entries: ShownSpeed[]) => Table | null): Table[] {
  return [...Map.groupBy(speedsIn(columns), ({ machine }) => machine)].flatMap(
    ([machine, entries], index) => {
      const one = tableOf(entries);
      if (!one) return [];
      const caption = machine === undefined ? one.caption : `${one.caption}: ${machine}`;
      return { ...one, id: index === 0 ? one.id : `${one.id}-${index + 1}`, caption };
    },
  );
}

export function speedTable(columns: readonly Column[], locale: Locale): Table[] {
  return perMachine(columns, (entries) => speedsOf(entries, locale));
}

function speedsOf(entries: readonly ShownSpeed[], locale: Locale): Table {
  const { say } = locale;
  const shown: [SpeedMeasure | 'loadSeconds', string][] = [
    ['firstTokenMs', say('First token (ms)', 'Erstes Token (ms)')],
    ['promptTokensPerSecond', say('Prompt tokens per second', 'Prompt-Token je Sekunde')],
    ['tokensPerSecond', say('Tokens per second', 'Token je Sekunde')],
    ['tokensPerAnswer', say('Tokens per answer', 'Token je Antwort')],
    ['loadSeconds', say('Load time (s)', 'Ladezeit (s)')],
  ];
  const byOwnClock = locale.list(
    distinct(entries.filter(({ clock }) => clock === 'own').map(({ subject }) => subject)),
  );
  const atOnce = Math.max(...distinct(entries.map(({ column }) => column.rig.stimulus.concurrency ?? 1)));
  const note = sentences(
    say(
      'Medians over requests that found the model loaded; in brackets their middle half. The first two columns leave repeated prompts out, but a server also reuses a shared start, such as a system prompt. The weights had just been read, so a first load from disk takes longer.',
      'Mediane der Anfragen, bei denen das Modell schon geladen war; in Klammern die mittlere Hälfte. Die ersten beiden Spalten lassen wiederholte Prompts aus, doch ein Server nutzt auch einen gemeinsamen Anfang wie den Systemprompt wieder. Die Gewichte waren kurz zuvor gelesen worden; ein erstes Laden von der Platte dauert länger.',
    ),
    entries.some(({ tokensPerAnswer }) => tokensPerAnswer !== null && tokensPerAnswer < FEW_TOKENS) &&
      say(
        'Tokens per second come out too high for answers of a few tokens, as the first is counted but not timed.',
        'Bei Antworten von wenigen Token fallen die Token je Sekunde zu hoch aus, da das erste gezählt, aber nicht gestoppt wird.',
      ),
    byOwnClock &&
      say(
        `The rates of ${byOwnClock} are by Rigbook’s clock, as the server gives no times.`,
        `Die Raten von ${byOwnClock} folgen der Uhr von Rigbook, da der Server keine Zeiten nennt.`,
      ),
    atOnce > 1 &&
      say(
        `Up to ${atOnce} requests shared the server, and each figure is that of one.`,
        `Bis zu ${atOnce} Anfragen teilten sich den Server; jede Zahl gilt für eine davon.`,
      ),
  );
  return table({ id: 'speed', caption: say('Speed', 'Geschwindigkeit'), note }, entries, [
    [say('Model', 'Modell'), ({ title }) => title],
    ...shown.map(([key, title]): Field<ShownSpeed> => [title, (entry) => speedFigure(locale, entry, key)]),
  ]);
}

export function waitTable(columns: readonly Column[], locale: Locale): Table[] {
  return perMachine(columns, (entries) => waitsOf(entries, locale));
}

function waitsOf(entries: readonly ShownSpeed[], locale: Locale): Table | null {
  const { say } = locale;
  if (entries.every(({ cold, cached }) => cold.firstTokenMs === null && cached.firstTokenMs === null))
    return null;
  const fields = (group: string, partOf: (entry: ShownSpeed) => ShownSpeed['cold']): Field<ShownSpeed>[] => {
    const wait = (entry: ShownSpeed): Figure => {
      const { firstTokenMs } = partOf(entry);
      return firstTokenMs === null
        ? absentFigure(say('no such request was timed', 'keine solche Anfrage gemessen'))
        : decimalFigure(locale, firstTokenMs, 0, { query: entry.query });
    };
    return [
      [say('Requests', 'Anfragen'), (entry) => countFigure(locale, partOf(entry).requests), { group }],
      ['ms', wait, { group }],
    ];
  };
  const caption = say(
    'The wait for the first token, by what the server had ready',
    'Wartezeit auf das erste Token, je nachdem, was der Server bereit hatte',
  );
  return table({ id: 'first-token', caption }, entries, [
    [say('Model', 'Modell'), ({ title }) => title],
    ...fields(say('Model not loaded', 'Modell nicht geladen'), ({ cold }) => cold),
    ...fields(say('New prompt', 'Neuer Prompt'), ({ warm, cached, firstTokenMs }) => ({
      requests: warm - cached.requests,
      firstTokenMs,
    })),
    ...fields(say('Repeated prompt', 'Wiederholter Prompt'), ({ cached }) => cached),
  ]);
}

/** `qualityOf` gives the share of passed cells, where there is one. */
export function qualityChart(
  columns: readonly Column[],
  locale: Locale,
  qualityOf: (entry: ShownSpeed) => number | null,
): Block[] {
  const { say } = locale;
  const series = speedsIn(columns).flatMap((entry) => {
    const quality = qualityOf(entry);
    return quality === null || entry.secondsPerAnswer === null
      ? []
      : { name: entry.title, points: [[entry.secondsPerAnswer, quality] as Point] };
  });
  if (series.length === 0 || isSharedOut(columns)) return [];
  const front = series.length > MOST_NAMED ? paretoFront(series) : null;
  return [
    {
      type: 'chart',
      id: 'quality-speed',
      caption: say('Quality against speed', 'Qualität und Geschwindigkeit'),
      chart: {
        type: 'lines',
        numbered: true,
        x: { label: say('Seconds per answer (median)', 'Sekunden je Antwort (Median)') },
        y: { label: say('Passed', 'Bestanden'), range: [0, 1], percent: true },
        series: front ? series.map((one) => ({ ...one, faint: !front.has(one) })) : series,
      },
      note: sentences(
        say(
          'Further up is better, further left is faster. All sources count together.',
          'Weiter oben ist besser, weiter links schneller. Alle Quellen zählen zusammen.',
        ),
        front &&
          say(
            'A point is named only if no other beats it in one respect and at least matches it in the other; others may trail it by chance alone.',
            'Benannt ist ein Punkt nur, wenn kein anderer in einer Hinsicht besser und in der anderen mindestens gleich gut ist; der Abstand zu anderen kann Zufall sein.',
          ),
      ),
    },
  ];
}

/** Those that nothing beats in one respect while matching them in the other. Equal points all belong to it. */
function paretoFront<T extends { points: Point[] }>(series: readonly T[]): Set<T> {
  const fastestFirst = series
    .map((one) => ({ one, point: at(one.points, 0) }))
    .sort(({ point: a }, { point: b }) => a[0] - b[0] || b[1] - a[1]);
  const front = new Set<T>();
  let best: Point = [-Infinity, -Infinity];
  for (const { one, point } of fastestFirst) {
    if (point[1] > best[1]) best = point;
    if (point[0] === best[0] && point[1] === best[1]) front.add(one);
  }
  return front;
}
