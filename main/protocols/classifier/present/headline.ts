import { distinct } from '../../../base/lists.ts';
import type { Figure, Inline } from '../../../document/blocks.ts';
import { briefFigure, flipShare, metricFigure } from './figures.ts';
import {
  baselineMatches,
  type Effect,
  effectOn,
  type Fall,
  isBreaking,
  isLarge,
  type Match,
  matchClauseOf,
} from './verdicts.ts';
import { original, type View } from './view.ts';

/** One sentence that claims no more than the tables show. */
export function headlineOf(view: View): Inline[] {
  const { say } = view.locale;
  if (view.subjects.length === 0)
    return [say('No row has been measured yet.', 'Noch wurde keine Zeile gemessen.')];
  const effects = view.focus.flatMap((subject) => effectOn(view, subject, view.sources) ?? []);
  const lead = renamingClause(view, effects) ?? scoreClause(view);
  const match = matchClause(view);
  return [...lead, ...failingClause(view, effects), ...(match ? [`; ${match}`] : []), '.'];
}

/** "Changes no prediction" would else pass for praise of a subject that is wrong under any names. */
function failingClause(view: View, effects: readonly Effect[]): Inline[] {
  const { say } = view.locale;
  const [worst] = effects
    .flatMap(({ verdict, failing }) =>
      failing && !['breaks', 'may-break', 'untouched'].includes(verdict) ? [failing] : [],
    )
    .map(({ slice, metric }) => ({ ...slice, metric, figure: briefFigure(view, slice, metric) }))
    .sort((a, b) => (a.figure.value ?? 0) - (b.figure.value ?? 0));
  if (!worst) return [];
  const { subject, source, metric, figure } = worst;
  const what = metric === 'recall' ? say('recall', 'der Recall') : say('specificity', 'die Spezifität');
  return [
    say(
      `; even with the original names, the ${what} of ${subject} on ${source} is only `,
      `; schon mit den Originalnamen liegt ${what} von ${subject} auf ${source} bei nur `,
    ),
    figure,
  ];
}

function renamingClause(view: View, effects: readonly Effect[]): Inline[] | null {
  const { say, list } = view.locale;
  const names = (some: readonly Effect[]): string => list(some.map(({ subject }) => subject));
  const isCertain = effects.some(({ verdict }) => verdict === 'breaks');
  const broken = effects.filter(({ verdict }) => verdict === (isCertain ? 'breaks' : 'may-break'));
  const [worst] = broken
    .flatMap(({ falls }) => falls.filter(isCertain ? isBreaking : isLarge))
    .sort((a, b) => b.size - a.size);
  const others = effects.filter(
    (effect) => !broken.includes(effect) && !['constant', 'untouched'].includes(effect.verdict),
  );
  const [most] = others
    .flatMap(({ mostFlips }) => (mostFlips ? flipShare(view, mostFlips) : []))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const changes = most ? flipWords(view, most, names(others)) : [];
  if (!worst) return most ? [say('Renaming tools ', 'Das Umbenennen der Tools '), ...changes] : null;
  return [
    say(
      `Renaming tools ${isCertain ? 'breaks' : 'may break'} ${names(broken)} (`,
      `Das Umbenennen der Tools lässt ${names(broken)} ${isCertain ? '' : 'womöglich '}einbrechen (`,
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
  const rank = ({ baseline, beats }: Match): number => 2 * Number(beats) + Number(baseline !== null);
  const [first] = matches.toSorted((a, b) => rank(b) - rank(a));
  if (!first) return null;
  const { baseline, source, beats } = first;
  const models = list(
    matches
      .filter((match) => match.baseline === baseline && match.source === source && match.beats === beats)
      .map(({ model }) => view.title(model)),
  );
  const clause = matchClauseOf(view, first, models);
  return say(
    `on the original rows of ${source}, ${clause}`,
    `auf den Originalzeilen von ${source} ${clause}`,
  );
}
