import { canonicalJson } from '../../../base/json.ts';
import { at, count, distinct, sum } from '../../../base/lists.ts';
import type { Block, Inline, Table, Text, Tone } from '../../../document/blocks.ts';
import { countFigure, fractionFigure, percentFigure } from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import { isFigure, plainText } from '../../../document/plain.ts';
import { OWN_SOURCE } from '../shapes.ts';
import type { GateVerdict, Summary } from '../summarize/summary.ts';
import { seedCaveats } from './seeds.ts';
import { sourceTables } from './sources.ts';
import { addTallies, graded, modelRows, tallyIn, type Column, type Measure, type View } from './view.ts';
import { GATE_WORDS } from './words.ts';

const GATE_TONES: Readonly<Record<GateVerdict, Tone>> = { pass: 'good', fail: 'bad', incomplete: 'warning' };

/** More would push the total off the page, so a larger gate only names where a model failed. */
const MOST_GATE_COLUMNS = 3;

export function headline(view: View): Text {
  const outcomes = view.columns.map((column) => outcome(view, column));
  const [first, ...others] = outcomes;
  // Equal counts can come from other models, or from other verdicts of the same ones.
  const bases = view.columns.map(({ summary }) =>
    canonicalJson([
      summary.interface,
      Object.fromEntries(summary.models.map(({ name, gate }) => [name, gate])),
    ]),
  );
  const areRepeats = others.length > 0 && distinct(bases).length === 1;
  if (first && areRepeats && others.every((other) => plainText(other) === plainText(first))) {
    const runs = view.columns.flatMap((column) => column.runs);
    const ofAll = first.map((part) =>
      isFigure(part) && part.query ? { ...part, query: { ...part.query, runs } } : part,
    );
    const labels = view.locale.list(view.columns.map(({ label }) => label));
    return [...ofAll, view.locale.say(`, on ${labels} alike.`, `, auf ${labels} gleichermaßen.`)];
  }
  const sentences = view.columns.map((column, index): Inline[] => [
    ...(view.columns.length > 1 ? [`${column.label}: `] : []),
    ...at(outcomes, index),
  ]);
  return sentences.flatMap((sentence, index) => [...sentence, index === sentences.length - 1 ? '.' : '; ']);
}

function outcome({ locale }: View, column: Column): Inline[] {
  const { say } = locale;
  const { gate, models, situations } = column.summary;
  if (gate.length === 0) {
    const { passed, of } = addTallies(situations);
    if (of === 0) return [say('No reply was graded', 'Keine Antwort wurde bewertet')];
    const fraction = fractionFigure(locale, passed, of, graded(column));
    return [
      fraction,
      say(' graded replies earned all their points', ' bewerteten Antworten mit voller Punktzahl'),
    ];
  }
  const withVerdict = (summary: Summary, verdict: GateVerdict): number =>
    count(summary.models, (model) => model.gate === verdict);
  const query = { runs: column.runs, items: gate };
  const [passing, open] = [withVerdict(column.summary, 'pass'), withVerdict(column.summary, 'incomplete')];
  const subject = say(models.length === 1 ? 'model' : 'models', models.length === 1 ? 'Modell' : 'Modellen');
  const verb = passing === 1 || models.length === 1 ? say('passes', 'besteht') : say('pass', 'bestehen');
  const words: Inline[] = [
    fractionFigure(locale, passing, models.length, query),
    ` ${subject} ${verb} ${say('the gate', 'die Schwelle')}`,
  ];
  if (column.graderSummary) {
    const alone = countFigure(locale, withVerdict(column.graderSummary, 'pass'), query);
    words.push(' (', alone, say(' by the grader alone)', ' allein nach der automatischen Bewertung)'));
  }
  if (open > 0) words.push(', ', countFigure(locale, open, query), say(' undecided', ' unentschieden'));
  return words;
}

export function overview(view: View): Block[] {
  return [
    ...sourceTables(view),
    verdictTable(view),
    ...unparseableCaveat(view),
    ...seedCaveats(view),
    ...graderTable(view),
  ];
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
    'Replies that could not be read in the required form earn nothing, whatever they say: ',
    'Antworten, die in der verlangten Form nicht lesbar sind, bringen keine Punkte, gleich was sie sagen: ',
  );
  return [{ type: 'caveat', text: [lead, ...models.slice(1), '.'] }];
}

function verdictTable(view: View): Table {
  const { say } = view.locale;
  const measures = [
    ...gateMeasure(view),
    passedCells(view),
    ...gateSituations(view),
    ...totals(view),
    invented(view),
    ...ungraded(view),
    ...dates(view),
  ];
  return {
    type: 'table',
    id: 'verdicts',
    caption: say('Result per model', 'Ergebnis je Modell'),
    ...modelRows(view, measures),
    note: [gateNote(view), ...poolNote(view)].join(' '),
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

function gateMeasure({ columns, locale }: View): Measure[] {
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

function gateSituations({ rig, locale }: View): Measure[] {
  const own = rig.stimulus.situations.filter(
    ({ id, source }) => source === OWN_SOURCE && rig.analysis.gate.includes(id),
  );
  if (own.length > MOST_GATE_COLUMNS || own.length < rig.analysis.gate.length) return [failedIn(locale)];
  return own.map(({ id }) => ({
    title: { code: id },
    cell: ({ result, query }) => {
      const { passed, of } = tallyIn(result, id);
      return fractionFigure(locale, passed, of, query({ items: [id] }));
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

/** Before the points, of which a wrong answer still earns some. */
function passedCells({ locale }: View): Measure {
  return {
    title: locale.say('Cells passed', 'Bestandene Zellen'),
    cell: ({ result, query }) => {
      const { passed, of } = addTallies(Object.values(result.situations));
      return fractionFigure(locale, passed, of, query());
    },
  };
}

function totals({ locale }: View): Measure[] {
  return [
    {
      title: locale.say('Points', 'Punkte'),
      cell: ({ result, query }) => fractionFigure(locale, result.points, result.maxPoints, query()),
    },
    {
      title: locale.say('Share of points', 'Anteil der Punkte'),
      cell: ({ result, query }) => percentFigure(locale, result.points, result.maxPoints, query()),
    },
  ];
}

function invented({ locale }: View): Measure {
  return {
    title: locale.say('Invented', 'Erfunden'),
    cell: ({ result, query }) => countFigure(locale, result.invented, query({ grade: { invented: [true] } })),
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

function dates({ columns, locale }: View): Measure[] {
  if (columns.every(({ measuredAt }) => distinct(measuredAt.values()).length < 2)) return [];
  const cell: Measure['cell'] = ({ column, result }) => {
    const began = column.measuredAt.get(result.name);
    return began === undefined ? '' : locale.dateTime(began);
  };
  return [{ title: locale.say('Measured', 'Gemessen'), align: 'left', cell }];
}

function gateNote({ rig, locale: { say } }: View): string {
  if (rig.analysis.gate.length === 0)
    return say(
      'This rig has no gate. A cell is passed only with all its points; a wrong reply can still earn some.',
      'Dieser Prüfstand hat keine Schwelle. Eine Zelle ist nur mit allen Punkten bestanden; auch eine falsche Antwort kann einige bekommen.',
    );
  return say(
    'A cell is passed only with all its points; a wrong reply can still earn some. The gate needs every cell of its situations passed, and no total makes up for that.',
    'Eine Zelle ist nur mit allen Punkten bestanden; auch eine falsche Antwort kann einige bekommen. Die Schwelle verlangt jede Zelle ihrer Lagen, und keine Gesamtnote gleicht das aus.',
  );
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
