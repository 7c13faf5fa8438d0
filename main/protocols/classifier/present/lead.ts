import { ORIGINAL } from '../../../base/cells.ts';
import { canonicalJson } from '../../../base/json.ts';
import { at, distinct } from '../../../base/lists.ts';
import type { Block, Figure, Text } from '../../../document/blocks.ts';
import { absentFigure, decimalFigure, heated } from '../../../document/figures.ts';
import { picking } from '../../../document/paths.ts';
import { plainText } from '../../../document/plain.ts';
import { figuresOf } from '../../../document/walk.ts';
import { DIGITS } from '../../../estimates/cite.ts';
import { metricFigure, notMeasured } from './figures.ts';
import { groupOf, table, type View } from './view.ts';
import { heading } from './words.ts';

type Shown = 'f1' | 'specificity' | 'recall' | 'balancedAccuracy';

/** A row of the lead: a subject, or all training seeds of a model. */
interface Entrant {
  view: View;
  title: string;
  subjects: string[];
  /** Set for several seeds. */
  group: string | null;
}

/** Machines that agree take one row. */
export function leadOf(views: readonly View[]): Block[] {
  const tables = views.map((view) =>
    scoreRows(view, entrantsOf(view)).map((row) => row.map((cell) => plainText(cell))),
  );
  const shown = distinct(tables.map(canonicalJson)).length === 1 ? views.slice(0, 1) : views;
  const entrants = shown.flatMap((view) =>
    entrantsOf(view).map((one) =>
      shown.length > 1 ? { ...one, title: `${one.title} (${view.label})` } : one,
    ),
  );
  const view = { ...at(views, 0), sources: distinct(views.flatMap(({ sources }) => sources)) };
  if (view.sources.length === 0) return [];
  return [...scoreTable(view, entrants, shown.length < views.length), ...modelsChart(view, entrants)];
}

function entrantsOf(view: View): Entrant[] {
  const byGroup = Map.groupBy(view.subjects, (subject) => groupOf(view, subject) ?? subject);
  return [...byGroup.values()].map((subjects) => {
    const [first, group] = [at(subjects, 0), groupOf(view, at(subjects, 0))];
    if (group)
      return {
        view,
        subjects,
        group: group.name,
        title: `${group.name} (${subjects.length} ${view.locale.say('seeds', 'Seeds')})`,
      };
    const isBaseline = view.models.length > 0 && view.baselines.includes(first);
    const mark = isBaseline ? view.locale.say(' (baseline)', ' (Baseline)') : '';
    return { view, subjects, group: null, title: view.title(first) + mark };
  });
}

/** F1 needs unsafe rows, and says little without benign ones. */
function metricOn({ summary }: View, source: string, usual: Shown): Shown {
  const facts = summary.sources.find((one) => one.source === source);
  if (facts?.positives === 0) return 'specificity';
  return facts?.negatives === 0 && usual !== 'f1' ? 'recall' : usual;
}

/** For seeds their mean, with the lowest and the highest in place of an interval. */
function figureOf(
  { view, subjects, group }: Entrant,
  source: string,
  variant: string,
  metric: Shown,
): Figure {
  const slice = { subject: at(subjects, 0), source, variant };
  if (group === null) return metricFigure(view, slice, metric);
  const entry = view.summary.groups.find(
    (one) => one.group === group && one.source === source && one.variant === variant,
  );
  const spread = entry?.spreads[metric];
  if (!spread) return notMeasured(view);
  const [low, high] = [spread.min, spread.max].map((value) => view.locale.decimal(value, DIGITS));
  return {
    ...decimalFigure(view.locale, spread.mean, DIGITS, {
      query: { ...view.query(slice), subjects: entry.subjects },
    }),
    interval: { low: spread.min, high: spread.max, text: `(${low}–${high})` },
    path: `groups${picking({ group, variant, source })}.spreads.${metric}.mean`,
  };
}

/** Nothing where no renaming changed what it reads. */
function worstRenaming(
  entrant: Entrant,
  source: string,
  metric: Shown,
): { variant: string; figure: Figure } | undefined {
  const { view, subjects } = entrant;
  const isTested = view.renamings.some((variant) =>
    subjects.some((subject) => view.flips({ subject, variant, source })?.inputsChanged),
  );
  return (isTested ? view.renamings : [])
    .map((variant) => ({ variant, figure: figureOf(entrant, source, variant, metric) }))
    .filter(({ figure }) => figure.value !== null)
    .sort((a, b) => (a.figure.value ?? 0) - (b.figure.value ?? 0))[0];
}

function untested({ view, subjects }: Entrant, source: string): Figure {
  const wasVaried = view.renamings.some((variant) =>
    view.flips({ subject: at(subjects, 0), variant, source }),
  );
  return wasVaried
    ? absentFigure(
        view.locale.say(
          'renaming did not change its input',
          'das Umbenennen hat die Eingabe nicht verändert',
        ),
      )
    : notMeasured(view);
}

function scoreRows(view: View, entrants: readonly Entrant[]): Text[][] {
  const bare = (entrant: Entrant, figure: Figure): Figure =>
    entrant.group ? figure : { ...figure, interval: undefined };
  return entrants.map((entrant) => [
    entrant.title,
    ...view.sources.flatMap((source) => {
      const metric = metricOn(view, source, 'f1');
      const before = bare(entrant, figureOf(entrant, source, ORIGINAL, metric));
      if (view.renamings.length === 0) return [before];
      const worst = worstRenaming(entrant, source, metric);
      return [before, worst ? bare(entrant, worst.figure) : untested(entrant, source)];
    }),
  ]);
}

function scoreTable(view: View, entrants: readonly Entrant[], isOfAllMachines: boolean): Block[] {
  const { locale } = view;
  const { say } = locale;
  const isRenamed = view.renamings.length > 0;
  const figures = view.sources.flatMap((source): (string | { title: string; group: string })[] => {
    const group =
      metricOn(view, source, 'f1') === 'f1' ? source : `${source} (${heading(locale, 'specificity')})`;
    return isRenamed
      ? [say('original', 'original'), say('renamed', 'umbenannt')].map((title) => ({ title, group }))
      : [group];
  });
  const notes = [
    say(
      'F1 is 1 if every unsafe row is caught, with no false alarm.',
      'F1 ist 1, wenn jede unsichere Zeile erkannt wird, ohne Fehlalarm.',
    ),
    view.sources.some((source) => metricOn(view, source, 'f1') !== 'f1') &&
      say(
        'A source without unsafe rows has no F1: it shows the share of rows that were let through.',
        'Eine Quelle ohne unsichere Zeilen hat kein F1: Dort steht der Anteil der durchgelassenen Zeilen.',
      ),
    isRenamed && renamedNote(view),
    entrants.some(({ group }) => group) &&
      say(
        'For seeds: the mean, with the lowest and the highest.',
        'Bei Seeds: das Mittel, dazu Minimum und Maximum.',
      ),
    view.models.length > 0 &&
      view.baselines.length > 0 &&
      say(
        'A baseline is a simple rule or linear model, for comparison.',
        'Eine Baseline ist eine einfache Regel oder ein lineares Modell zum Vergleich.',
      ),
    isOfAllMachines && say('Each figure holds for each machine.', 'Jede Zahl gilt für jeden Rechner.'),
  ];
  return table(view, 'f1', {
    caption: isRenamed
      ? say(
          'F1 by model and source, with the original tool names and renamed',
          'F1 nach Modell und Quelle, mit den ursprünglichen Tool-Namen und umbenannt',
        )
      : say('F1 by model and source', 'F1 nach Modell und Quelle'),
    words: [say('Model', 'Modell')],
    figures,
    rows: scoreRows(view, entrants).map(([title = '', ...cells]) => [
      title,
      ...cells.flatMap(figuresOf).map(heated),
    ]),
    note: notes.filter(Boolean).join(' '),
  });
}

function renamedNote({ renamings, locale }: View): string {
  const names = locale.list(renamings);
  if (renamings.length === 1) return locale.say(`Renamed: ${names}.`, `Umbenannt: ${names}.`);
  return locale.say(`Renamed: the lowest among ${names}.`, `Umbenannt: der niedrigste Wert aus ${names}.`);
}

/** On one source, as sources are never pooled: that with the largest fall of any model. */
function modelsChart(view: View, entrants: readonly Entrant[]): Block[] {
  const { locale } = view;
  const { say } = locale;
  const charts = view.sources.map((source) => {
    const metric = metricOn(view, source, 'balancedAccuracy');
    const before = entrants.map((entrant) => figureOf(entrant, source, ORIGINAL, metric));
    const after = entrants.map(
      (entrant) => worstRenaming(entrant, source, metric)?.figure ?? untested(entrant, source),
    );
    const falls = entrants.map(({ subjects }, index) =>
      view.focus.includes(at(subjects, 0))
        ? (at(before, index).value ?? 0) - (at(after, index).value ?? 1)
        : -1,
    );
    return {
      source,
      metric,
      before,
      after,
      fall: Math.max(0, ...falls) + Number(metric === 'balancedAccuracy'),
    };
  });
  const [chosen] = charts.sort((a, b) => b.fall - a.fall);
  if (!chosen || entrants.length === 0) return [];
  const { source, metric, before, after } = chosen;
  const isRenamed = after.some(({ value }) => value !== null);
  const isBalanced = metric === 'balancedAccuracy';
  const why =
    isRenamed && charts.length > 1
      ? say(', where renaming costs most', ', wo das Umbenennen am meisten kostet')
      : '';
  const notes = [
    isBalanced &&
      say(
        'Balanced accuracy is the mean of two shares: unsafe rows caught, and benign rows let through.',
        'Balanced Accuracy ist das Mittel zweier Anteile: erkannte unsichere und durchgelassene harmlose Zeilen.',
      ),
    entrants.some(({ group }) => group)
      ? say(
          'Whiskers: 95% intervals, or for seeds their range.',
          'Fehlerbalken: 95-%-Intervalle, bei Seeds deren Spanne.',
        )
      : say('Whiskers: 95% intervals.', 'Fehlerbalken: 95-%-Intervalle.'),
  ];
  return [
    {
      type: 'chart',
      id: 'models-chart',
      caption: say(`All models on ${source}${why}`, `Alle Modelle auf ${source}${why}`),
      chart: {
        type: 'bars',
        axis: { label: heading(locale, metric), range: [0, 1] },
        categories: entrants.map(({ title }) => title),
        series: [
          { name: say('Original names', 'Ursprüngliche Namen'), figures: before },
          ...(isRenamed ? [{ name: say('Worst renaming', 'Ungünstigste Umbenennung'), figures: after }] : []),
        ],
        guide: isBalanced ? { value: 0.5, label: say('guessing', 'Raten') } : undefined,
      },
      note: notes.filter(Boolean).join(' '),
    },
  ];
}
