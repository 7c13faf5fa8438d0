import { at, count, distinct } from '../../../base/lists.ts';
import type { Block, Table, Tone } from '../../../document/blocks.ts';
import { countFigure, fractionFigure, heated } from '../../../document/figures.ts';
import { BEHAVIOUR_WORDS } from '../../../document/grade-terms.ts';
import type { Locale } from '../../../document/locale.ts';
import { field, picking } from '../../../document/paths.ts';
import { bars } from '../../../estimates/present/tables.ts';
import { BY_NEED } from '../measures.ts';
import { expectationOf, OWN_SOURCE } from '../shapes.ts';
import type { GateVerdict } from '../summarize/summary.ts';
import {
  addTallies,
  type Measure,
  measuredIn,
  mergedModelRows,
  mergedNote,
  passers,
  pathIn,
  tallyIn,
  type View,
} from './view.ts';
import { GATE_WORDS } from './words.ts';

const GATE_TONES: Readonly<Record<GateVerdict, Tone>> = { pass: 'good', fail: 'bad', incomplete: 'warning' };
/** More would push the total off the page, so a larger gate only names where a model failed. */
const MOST_GATE_COLUMNS = 3;

/** Who passes, and whether the others fail at calling or at holding back. */
export function lead(all: View): Block[] {
  const view = { ...all, models: ranked(all) };
  const { say } = view.locale;
  const caption = say('Calling a tool, and leaving it alone', 'Werkzeuge aufrufen und es lassen');
  const label = say('Replies that were wholly right', 'Ganz richtige Antworten');
  const isGraded = view.estimates.some(({ column }) => column.summary.estimates.some(({ n }) => n));
  return [gateTable(view), ...(isGraded ? [bars(view.estimates, caption, label, BY_NEED)] : [])];
}

/** Those that pass on most machines first, then by their share of passed cells. */
function ranked({ models, columns }: View): string[] {
  const standing = (model: string): number => {
    const results = columns.flatMap((column) => measuredIn(column, model)?.result ?? []);
    const { passed, of } = addTallies(results.flatMap(({ situations }) => Object.values(situations)));
    return 2 * count(results, ({ gate }) => gate === 'pass') + (of > 0 ? passed / of : -1);
  };
  return models.toSorted((a, b) => standing(b) - standing(a));
}

function gateTable(view: View): Table {
  const { say } = view.locale;
  const measures = [
    ...gateMeasure(view),
    ...gateSituations(view),
    ...passedBySource(view),
    ...ungraded(view),
  ];
  const hasGate = view.rig.analysis.gate.length > 0;
  return {
    type: 'table',
    id: 'verdicts',
    caption: hasGate
      ? say('Who passes the gate', 'Wer die Schwelle besteht')
      : say('Result per model', 'Ergebnis je Modell'),
    ...mergedModelRows(view, measures),
    note: [
      ...(hasGate ? [passersNote(view), ...situationsNote(view)] : []),
      say(
        'The figures count replies that were wholly right.',
        'Die Zahlen zählen Antworten, die ganz richtig waren.',
      ),
      ...mergedNote(view),
    ].join(' '),
  };
}

function passersNote(view: View): string {
  const { say, list } = view.locale;
  const names = view.columns.map((column) => list(passers(column)) || say('none', 'keines'));
  const who =
    distinct(names).length === 1
      ? at(names, 0)
      : view.columns.map(({ label }, index) => `${names[index]} (${label})`).join('; ');
  return say(
    `Passed: ${who}. The gate allows no mistake in its situations, and no total makes up for one.`,
    `Bestanden: ${who}. Die Schwelle erlaubt in ihren Lagen keinen Fehler, und keine Gesamtnote gleicht einen aus.`,
  );
}

/** What is right in the situations that have a column. */
function situationsNote(view: View): string[] {
  const { rig, locale } = view;
  const words = gateColumns(view).map(
    (id) => `${id}: ${locale.say(...BEHAVIOUR_WORDS[expectationOf(rig, id).kind])}`,
  );
  return words.length > 0
    ? [`${locale.say('Right in', 'Richtig bei')} ${words.join(locale.say('; in ', '; bei '))}.`]
    : [];
}

/** Suites stand apart, since a pool would be ruled by the largest. */
function passedBySource(view: View): Measure[] {
  const sources = distinct(
    view.columns.flatMap(({ summary }) => summary.sources.map(({ source }) => source)),
  );
  if (sources.length < 2) return [passedCells(view)];
  return sources.map((source) => ({
    title: source === OWN_SOURCE ? view.locale.say('Own situations', 'Eigene Lagen') : source,
    cell: ({ column, result, query }) => {
      const { passed, of } = addTallies(
        column.summary.sources.filter((row) => row.model === result.name && row.source === source),
      );
      return fractionFigure(view.locale, passed, of, query({ sources: [source] }));
    },
  }));
}

export function gateMeasure({ columns, locale }: View): Measure[] {
  if (columns.every(({ summary }) => summary.gate.length === 0)) return [];
  const cell: Measure['cell'] = ({ column: { summary }, result, query }) =>
    summary.gate.length === 0
      ? locale.say('no gate', 'keine Schwelle')
      : {
          badge: locale.say(...GATE_WORDS[result.gate]),
          tone: GATE_TONES[result.gate],
          query: query({ items: summary.gate, statuses: undefined }),
        };
  return [{ title: locale.say('Gate', 'Schwelle'), align: 'left', cell }];
}

function gateColumns({ rig }: View): string[] {
  const own = rig.stimulus.situations.filter(
    ({ id, source }) => source === OWN_SOURCE && rig.analysis.gate.includes(id),
  );
  return own.length > MOST_GATE_COLUMNS || own.length < rig.analysis.gate.length
    ? []
    : own.map(({ id }) => id);
}

export function gateSituations(view: View): Measure[] {
  const { rig, locale } = view;
  const ids = gateColumns(view);
  if (ids.length < rig.analysis.gate.length) return [failedIn(locale)];
  return ids.map((id) => ({
    title: { code: id },
    cell: ({ column, result, query }) => {
      const { passed, of } = tallyIn(result, id);
      const path = pathIn(
        column,
        `models${picking({ name: result.name })}.situations${field(id)}.passed | of`,
      );
      return heated({ ...fractionFigure(locale, passed, of, query({ items: [id] })), path });
    },
  }));
}

function failedIn({ say }: Locale): Measure {
  const cell: Measure['cell'] = ({ column, result }) => {
    const failed = column.summary.gate.filter((id) => tallyIn(result, id).passed < tallyIn(result, id).of);
    const more = failed.length > MOST_GATE_COLUMNS ? [`+${failed.length - MOST_GATE_COLUMNS}`] : [];
    return [...failed.slice(0, MOST_GATE_COLUMNS), ...more].join(', ');
  };
  return { title: say('Failed in', 'Gescheitert bei'), align: 'left', cell };
}

export function passedCells({ locale }: View): Measure {
  return {
    title: locale.say('Cells passed', 'Bestandene Zellen'),
    cell: ({ column, result, query }) => {
      const { passed, of } = addTallies(Object.values(result.situations));
      return {
        ...fractionFigure(locale, passed, of, query()),
        path: pathIn(column, `models${picking({ name: result.name })}.passed | of`),
      };
    },
  };
}

/** Beside the total, since 100% of half the cells is not 100%. */
function ungraded({ columns, locale }: View): Measure[] {
  const all = columns.flatMap(({ summary }) => summary.modelDetails);
  if (all.every(({ cells }) => cells.done === cells.planned)) return [];
  const cell: Measure['cell'] = ({ details: { cells }, query }) =>
    countFigure(locale, cells.planned - cells.done, query({ statuses: ['truncated', 'error', 'missing'] }));
  return [{ title: locale.say('Not graded', 'Unbewertet'), cell }];
}
