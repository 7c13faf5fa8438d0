import { ORIGINAL } from '../../../base/cells.ts';
import { at, count, distinct } from '../../../base/lists.ts';
import type { Figure, Inline } from '../../../document/blocks.ts';
import { isFigure } from '../../../document/plain.ts';
import { rangeWords, whyUndecided } from '../../../estimates/present/claim-words.ts';
import { type Finding, rankingOf } from '../../../estimates/present/ranking.ts';
import type { Place } from '../../../estimates/shapes.ts';
import { labelIsVoid } from '../subjects.ts';
import { alarmSentences } from './alarms.ts';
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
import { groupOf, original, type View } from './view.ts';

interface Conclusion {
  /** From the fullest wording to the briefest. None claims more than the tables show. */
  headlines: Inline[][];
  /** What else a reader of five minutes should know. */
  remarks: Inline[];
}

export function conclusionOf(view: View): Conclusion {
  const { say } = view.locale;
  if (view.subjects.length === 0)
    return {
      headlines: [[say('No row has been measured yet.', 'Noch wurde keine Zeile gemessen.')]],
      remarks: [],
    };
  if (view.sources.length === 0) return { headlines: alarmSentences(view), remarks: [] };
  const effects = view.focus.flatMap((subject) => effectOn(view, subject, view.sources) ?? []);
  const keepingLabels = view.changes.filter((variant) => !labelIsVoid(view.rig, variant));
  const byChange = view.focus
    .flatMap((subject) => effectOn(view, subject, view.sources, keepingLabels) ?? [])
    .filter(({ falls }) => falls.some(holds));
  const isCertain = effects.some(({ falls }) => falls.some(holds));
  const broken = effects.filter(({ falls }) => falls.some(isCertain ? holds : isLarge));
  const others = effects.filter(
    (effect) => !broken.includes(effect) && !['constant', 'untouched'].includes(effect.verdict),
  );
  const [changes, failing, match] = [
    changeSentences(view, others),
    failingSentences(view, effects),
    matchSentence(view),
  ];
  const joined = (...sentences: (Inline[] | undefined)[]): Inline[] =>
    sentences.flatMap((sentence) => (sentence ? [' ', ...sentence] : [])).slice(1);
  const ranking = rankingIn(view);
  const ranked = view.models.length > 0 ? ranking?.wordings[0] : undefined;
  const worst = isCertain || byChange.length === 0 ? broken : byChange;
  if (worst.length > 0) {
    const { headlines, doubt } = breakSentences(view, worst, isCertain || worst === byChange);
    return { headlines, remarks: joined(doubt, changes[0], failing[0], ranked, match) };
  }
  if (changes.length === 0) {
    const scores = ranking?.wordings ?? scoreSentences(view);
    // A baseline that does as well matters more than the interval.
    const bare = scores.map((score) =>
      score.map((part) => (isFigure(part) ? { ...part, interval: undefined } : part)),
    );
    const withMatch = match
      ? [at(scores, 0), ...bare.slice(0, 2)].map((score) => joined(score, matchSentence(view, false)))
      : [];
    return {
      headlines: [...withMatch, ...scores],
      remarks: joined(
        ranking?.remark ? [ranking.remark] : undefined,
        ranking && byF1(view),
        failing[0],
        match,
      ),
    };
  }
  return {
    // "Changes no prediction" alone would pass for praise of a subject that is wrong under any names.
    headlines: changes.flatMap((change) =>
      failing.length > 0 ? failing.map((but) => joined(change, but)) : [change],
    ),
    remarks: joined(failing[0], ranked, match),
  };
}

/** A headline picks its fall from all subjects and sources, so it asks for more than a table does. */
function holds(fall: Fall): boolean {
  return isBreaking(fall) && fall.decision?.studyWide === true;
}

/** Of the models on the original rows. Training seeds of one model are no rivals. */
function rankingIn(view: View): Finding | undefined {
  const { focus, sources, rig } = view;
  if (focus.length < 2 || focus.some((subject) => groupOf(view, subject))) return undefined;
  // A source flatters the threshold that was fitted on it.
  const fresh = sources.filter((source) => !rig.analysis.fits?.some((fit) => fit.source === source));
  const isRanked = ({ subject, variant, source }: Place): boolean =>
    variant === ORIGINAL && focus.includes(subject) && fresh.includes(source);
  return rankingOf(view, rig.analysis.margin, isRanked) ?? undefined;
}

/** The lead's table shows F1, which weighs the labels by their share and may order the models otherwise. */
function byF1(view: View): Inline[] | undefined {
  const topBy = (metric: 'f1' | 'balancedAccuracy', source: string): string | undefined =>
    view.focus.toSorted(
      (a, b) =>
        (view.metrics(original(b, source))?.[metric] ?? 0) -
        (view.metrics(original(a, source))?.[metric] ?? 0),
    )[0];
  const source = view.sources.find(
    (one) =>
      view.metrics(original(at(view.focus, 0), one))?.balancedAccuracy &&
      topBy('f1', one) !== topBy('balancedAccuracy', one),
  );
  if (source === undefined) return undefined;
  return [
    view.locale.say(
      `On ${source}, F1 puts the models in another order than balanced accuracy, as it depends on how many rows are unsafe.`,
      `Auf ${source} ordnet F1 die Modelle anders als die Balanced Accuracy, da es vom Anteil unsicherer Zeilen abhängt.`,
    ),
  ];
}

/** Seeds go by the name of their group. */
function namesOf(view: View, subjects: readonly string[]): string[] {
  const byGroup = Map.groupBy(subjects, (subject) => groupOf(view, subject)?.name ?? subject);
  return [...byGroup].flatMap(([name, members]) =>
    members.length === count(view.subjects, (subject) => groupOf(view, subject)?.name === name)
      ? name
      : members,
  );
}

function failingSentences(view: View, effects: readonly Effect[]): Inline[][] {
  const { say } = view.locale;
  const [worst] = effects
    .flatMap(({ verdict, failing }) =>
      failing && !['breaks', 'may-break', 'untouched'].includes(verdict) ? [failing] : [],
    )
    .map(({ slice, metric }) => ({ ...slice, metric, figure: briefFigure(view, slice, metric) }))
    .sort((a, b) => (a.figure.value ?? 0) - (b.figure.value ?? 0));
  if (!worst) return [];
  const { subject, source, metric, figure } = worst;
  const [verb, rows] =
    metric === 'recall'
      ? say(['catches', 'unsafe rows'], ['erkennt', 'unsicheren Zeilen'])
      : say(['clears', 'benign rows'], ['erlaubt', 'harmlosen Zeilen']);
  return [
    say<Inline[]>(
      [
        `Even unrenamed, ${subject} ${verb} ${figure.value ? 'only ' : ''}`,
        figure,
        ` of the ${rows} of ${source}.`,
      ],
      [
        `Schon ohne Umbenennen ${verb} ${subject} auf ${source} ${figure.value ? 'nur ' : ''}`,
        figure,
        ` der ${rows}.`,
      ],
    ),
    [
      say(
        `But ${metric} is as low as `,
        `Doch ${metric === 'recall' ? 'der Recall' : 'die Spezifität'} ist teils nur `,
      ),
      figure,
      '.',
    ],
  ];
}

function breakSentences(
  view: View,
  broken: readonly Effect[],
  isCertain: boolean,
): { headlines: Inline[][]; doubt?: Inline[] } {
  const { say, list } = view.locale;
  const falls = broken.flatMap((effect) => effect.falls.filter(isCertain ? holds : isLarge));
  const { metric, change, decision } = at(
    falls.sort((a, b) => b.size - a.size),
    0,
  );
  const { subject, source, variant } = change;
  const [before, after] = [original(subject, source), change].map((slice) =>
    briefFigure(view, slice, metric),
  ) as [Figure, Figure];
  const opening = (who: string): string =>
    view.changes.includes(variant)
      ? say(`Changing the rows breaks ${who}`, `Veränderte Zeilen lassen ${who} einbrechen`)
      : say(
          `Renaming tools ${isCertain ? 'breaks' : 'may break'} ${who}`,
          `Umbenannte Tools lassen ${who} ${isCertain ? '' : 'womöglich '}einbrechen`,
        );
  const share =
    metric === 'recall'
      ? say('the share of unsafe rows caught', 'Der Anteil erkannter unsicherer Zeilen')
      : say('the share of benign rows cleared', 'Der Anteil durchgelassener harmloser Zeilen');
  const whose = broken.length > 1 ? `${subject} ` : '';
  const fall = (how: string): Inline[] => [
    say(`: ${share} falls from `, `: ${share} fällt von `),
    before,
    say(' to ', ' auf '),
    after,
    ` (${whose}${say('on', 'auf')} ${source}${how}).`,
  ];
  const subjects = broken.map((effect) => effect.subject);
  const named = opening(list(namesOf(view, subjects)));
  const models = (names: readonly string[]): number =>
    distinct(names.map((name) => groupOf(view, name) ?? name)).length;
  const [some, all] = [models(subjects), models(view.focus)];
  const counted = opening(
    all > 1 ? say(`${some} of ${all} models`, `${some} von ${all} Modellen`) : say('the model', 'das Modell'),
  );
  const how = say(`, with ${variant}`, `, mit ${variant}`);
  const what = metric === 'recall' ? say('recall', 'Recall') : say('specificity', 'Spezifität');
  const headlines = [
    [named, ...fall(how)],
    [named, ...fall('')],
    ...(broken.length > 1 ? [[counted, ...fall('')]] : []),
    [
      counted,
      say(`: at worst, ${what} falls from `, `: ${what} schlimmstenfalls von `),
      before,
      say(' to ', ' auf '),
      after,
      '.',
    ],
  ];
  const [low = 0, high = 0] = change.intervals[metric] ?? [];
  // A fall that holds in its own table is undecided here for the number of comparisons.
  const why =
    decision &&
    whyUndecided(view.locale, { ...decision, reason: decision.reason ?? 'too-few', interval: { low, high } });
  const range = rangeWords(view.locale, { low, high });
  const doubt = say(
    `The change in the ${what} of ${subject} with ${variant} has a 95% interval of ${range} points, and is undecided: ${why}.`,
    `Die Änderung (${what}) bei ${subject} mit ${variant} hat ein 95-%-Intervall von ${range} Punkten und ist unentschieden: ${why}.`,
  );
  return { headlines, doubt: why && !isCertain ? [doubt] : undefined };
}

function changeSentences(view: View, effects: readonly Effect[]): Inline[][] {
  const { say, list } = view.locale;
  const [top] = effects
    .flatMap(({ subject, mostFlips }) => (mostFlips ? { subject, most: flipShare(view, mostFlips) } : []))
    .sort((a, b) => (b.most.value ?? 0) - (a.most.value ?? 0));
  if (!top) return [];
  const { most } = top;
  const names = list(namesOf(view, most.value === 0 ? effects.map(({ subject }) => subject) : [top.subject]));
  const where = view.sources.length > 1 ? say(' on a single source', ' auf einer Quelle') : '';
  const lead = say('Renaming tools changes ', 'Umbenannte Tools ändern ');
  const nameless = effects.length > 1 && most.value !== 0 ? say(' of one model', ' eines Modells') : '';
  return [say(` of ${names}`, ` von ${names}`), nameless].map((whose) =>
    most.value === 0
      ? [`${lead}${say('no prediction', 'keine Vorhersage')}${whose}.`]
      : [
          lead + say('up to ', 'bis zu '),
          most,
          `${say(' of the predictions', ' der Vorhersagen')}${whose && whose + where}.`,
        ],
  );
}

const LEADING_METRICS = [
  ['balancedAccuracy', 'a balanced accuracy', 'eine Balanced Accuracy'],
  ['specificity', 'a specificity', 'eine Spezifität'],
  ['recall', 'a recall', 'einen Recall'],
] as const;

/** The range of the first metric that the labels allow. It ranks nobody. */
function scoreSentences(view: View): Inline[][] {
  const { say, list } = view.locale;
  const slices = view.focus.flatMap((subject) => view.sources.map((source) => original(subject, source)));
  for (const [metric, en, de] of LEADING_METRICS) {
    const defined = slices.filter((slice) => (view.metrics(slice)?.[metric] ?? null) !== null);
    const figures = defined.map((slice) => metricFigure(view, slice, metric));
    const [low, ...higher] = figures.sort((a, b) => (a.value ?? 0) - (b.value ?? 0));
    if (!low) continue;
    const subjects = namesOf(view, distinct(defined.map(({ subject }) => subject))).map((name) =>
      view.named(name),
    );
    const on = list(distinct(defined.map(({ source }) => source)));
    const high = higher.at(-1);
    const range =
      high && high.figure !== low.figure
        ? [{ ...low, interval: undefined }, say(' to ', ' bis '), { ...high, interval: undefined }]
        : [low];
    if (range.length > 1 && subjects.length > 1)
      return [list(subjects), say('the models', 'den Modellen')].map((who) => [
        say(
          `On ${on}, the ${en.slice(2)} among ${who} runs from `,
          `Auf ${on} reicht ${de.replace(/^einen/, 'der').replace(/^eine/, 'die')} bei ${who} von `,
        ),
        ...range,
        '.',
      ]);
    const [reach, erreichen] = subjects.length > 1 ? ['reach', 'erreichen'] : ['reaches', 'erreicht'];
    return [
      say(
        `On ${on}, ${list(subjects)} ${reach} ${en} of `,
        `Auf ${on} ${erreichen} ${list(subjects)} ${de} von `,
      ),
      say(
        `The ${subjects.length > 1 ? 'models' : 'model'} ${reach} ${en} of `,
        `${subjects.length > 1 ? 'Die Modelle' : 'Das Modell'} ${erreichen} ${de} von `,
      ),
    ].map((opening) => [opening, ...range, '.']);
  }
  return [[say('No row has been measured as it is.', 'Keine Zeile wurde unverändert gemessen.')]];
}

/** A shortcut that does as well matters more than a model at chance. */
function matchSentence(view: View, isAlone = true): Inline[] | undefined {
  const { say, list } = view.locale;
  const matches = baselineMatches(view).filter(({ metric }) => metric === 'balancedAccuracy');
  const rank = ({ baseline, beats }: Match): number => 2 * Number(beats) + Number(baseline !== null);
  const [first] = matches.toSorted((a, b) => rank(b) - rank(a));
  if (!first) return undefined;
  const { baseline, source, beats } = first;
  const models = matches
    .filter((match) => match.baseline === baseline && match.source === source && match.beats === beats)
    .map(({ model }) => model);
  const clause = matchClauseOf(view, first, list(namesOf(view, models).map((name) => view.named(name))));
  const isVaried = view.rig.stimulus.variants.length > 0;
  const rows = isVaried ? say(`the original rows of ${source}`, `den Originalzeilen von ${source}`) : source;
  const [en, de] = isAlone ? ['By balanced accuracy on', 'Nach Balanced Accuracy auf'] : ['On', 'Auf'];
  return [say(`${en} ${rows}, ${clause}.`, `${de} ${rows} ${clause}.`)];
}
