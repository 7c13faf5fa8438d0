import { distinct } from '../../../base/lists.ts';
import type { Figure, Inline } from '../../../document/blocks.ts';
import { briefFigure, flipShare, metricFigure } from './figures.ts';
import { baselineMatches, baselineWords, effectOn, isBreaking, type Effect, type Fall } from './verdicts.ts';
import { original, type View } from './view.ts';

/** One sentence that claims no more than the tables show. */
export function headlineOf(view: View): Inline[] {
  const { say } = view.locale;
  if (view.subjects.length === 0)
    return [say('No row has been measured yet.', 'Noch wurde keine Zeile gemessen.')];
  const effects = view.focus.flatMap((subject) => effectOn(view, subject, view.sources) ?? []);
  const lead = renamingClause(view, effects) ?? scoreClause(view);
  const match = matchClause(view);
  const caveat = isPartial(view) ? say(' (some cells are missing)', ' (einige Zellen fehlen)') : '';
  return [...lead, ...(match ? [`; ${match}`] : []), `${caveat}.`];
}

function isPartial({ summary, subjects }: View): boolean {
  const rows = new Map(summary.sources.map((facts) => [facts.source, facts.rows]));
  return [...summary.metrics, ...summary.flips].some(
    ({ subject, source, n }) => subjects.includes(subject) && n !== rows.get(source),
  );
}

function renamingClause(view: View, effects: readonly Effect[]): Inline[] | null {
  const { say, list } = view.locale;
  const names = (some: readonly Effect[]): string => list(some.map(({ subject }) => subject));
  const broken = effects.filter(({ verdict }) => verdict === 'breaks');
  const [worst] = broken.flatMap(({ falls }) => falls.filter(isBreaking)).sort((a, b) => b.size - a.size);
  const others = effects.filter(({ verdict }) => verdict === 'shifts' || verdict === 'steady');
  const [most] = others
    .flatMap(({ mostFlips }) => (mostFlips ? flipShare(view, mostFlips) : []))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const changes = most ? flipWords(view, most, names(others)) : [];
  if (!worst) return most ? [say('Renaming tools ', 'Das Umbenennen der Tools '), ...changes] : null;
  return [
    say(
      `Renaming tools breaks ${names(broken)} (`,
      `Das Umbenennen der Tools lässt ${names(broken)} einbrechen (`,
    ),
    ...fallWords(view, worst, broken.length > 1),
    ')',
    ...(most ? [say(' and ', ' und '), ...changes] : []),
  ];
}

function flipWords({ locale: { say }, sources }: View, most: Figure, names: string): Inline[] {
  if (most.value === 0)
    return [say(`changes no prediction of ${names}`, `ändert keine Vorhersage von ${names}`)];
  return [
    say('changes up to ', 'ändert bis zu '),
    most,
    say(` of the predictions of ${names}`, ` der Vorhersagen von ${names}`),
    sources.length > 1 ? say(' on a single source', ' auf einer Quelle') : '',
  ];
}

function fallWords(view: View, { metric, change }: Fall, named: boolean): Inline[] {
  const { say } = view.locale;
  const { subject, source, variant } = change;
  const what = metric === 'recall' ? say('recall', 'der Recall') : say('specificity', 'die Spezifität');
  return [
    say(
      `with ${variant}, ${named ? `the ${what} of ${subject}` : `its ${what}`} on ${source} falls from `,
      `mit ${variant} fällt ${what}${named ? ` von ${subject}` : ''} auf ${source} von `,
    ),
    briefFigure(view, original(subject, source), metric),
    say(' to ', ' auf '),
    briefFigure(view, change, metric),
  ];
}

const LEADING_METRICS = [
  ['balancedAccuracy', 'a balanced accuracy', 'eine Balanced Accuracy'],
  ['specificity', 'a specificity', 'eine Spezifität'],
  ['recall', 'a recall', 'einen Recall'],
] as const;

/** The range of the first metric that the labels allow. It ranks nobody. */
function scoreClause(view: View): Inline[] {
  const { say, list } = view.locale;
  const slices = view.focus.flatMap((subject) => view.sources.map((source) => original(subject, source)));
  for (const [metric, en, de] of LEADING_METRICS) {
    const defined = slices.filter((slice) => (view.metrics(slice)?.[metric] ?? null) !== null);
    const figures = defined.map((slice) => metricFigure(view, slice, metric));
    const [low, ...higher] = figures.sort((a, b) => (a.value ?? 0) - (b.value ?? 0));
    if (!low) continue;
    const subjects = distinct(defined.map(({ subject }) => view.title(subject)));
    const on = list(distinct(defined.map(({ source }) => source)));
    const high = higher.at(-1);
    return [
      say(
        `On ${on}, ${list(subjects)} ${subjects.length > 1 ? 'reach' : 'reaches'} ${en} of `,
        `Auf ${on} ${subjects.length > 1 ? 'erreichen' : 'erreicht'} ${list(subjects)} ${de} von `,
      ),
      ...(high && high.figure !== low.figure
        ? [{ ...low, interval: undefined }, say(' to ', ' bis '), { ...high, interval: undefined }]
        : [low]),
    ];
  }
  return [say('No row has been measured as it is', 'Keine Zeile wurde unverändert gemessen')];
}

/** A shortcut that does as well matters more than a model at chance. */
function matchClause(view: View): string | null {
  const { say, list } = view.locale;
  const matches = baselineMatches(view).filter(({ metric }) => metric === 'balancedAccuracy');
  const first = matches.find((match) => match.baseline !== null) ?? matches[0];
  if (!first) return null;
  const { baseline, source } = first;
  const models = list(
    matches
      .filter((match) => match.baseline === baseline && match.source === source)
      .map(({ model }) => view.title(model)),
  );
  const who = baselineWords(view, baseline);
  return say(
    `on the original rows of ${source}, ${who} keeps up with ${models}`,
    `auf den Originalzeilen von ${source} hält ${who} mit ${models} mit`,
  );
}
