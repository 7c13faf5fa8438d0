import type { Block, Inline, TableCell, Text, Tone } from '../../../document/blocks.ts';
import { countFigure } from '../../../document/figures.ts';
import { FEW_CLUSTERS } from '../../../stats/bootstrap.ts';
import { briefFigure, flipShare, metricFigure, notMeasured, scorecardFigure } from './figures.ts';
import {
  baselineMatches,
  baselineWords,
  BREAKING_FALL,
  effectOn,
  MATCHING_GAP,
  STEADY_FLIPS,
  type Effect,
  type Fall,
  type Match,
} from './verdicts.ts';
import { original, table, type View } from './view.ts';
import { exactly, exactPercent, heading, headings } from './words.ts';

const SHOWN = ['recall', 'specificity', 'f1', 'balancedAccuracy', 'auroc'] as const;

export function overviewOf(view: View): Block[] {
  const matches = baselineMatches(view).map((match) => matchWords(view, match));
  return [
    ...effectsTable(view),
    ...scoresTable(view, 'scores', view.sources),
    ...(matches.length > 0 ? [{ type: 'list' as const, items: matches }] : []),
    ...caveats(view).map((text): Block => ({ type: 'caveat', text })),
  ];
}

function effectsTable(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  const rows = view.subjects.flatMap((subject) =>
    view.sources.flatMap((source): TableCell[][] => {
      const effect = effectOn(view, subject, [source]);
      if (!effect) return [];
      const { mostFlips } = effect;
      const figures = mostFlips && [
        fallCell(view, effect, source, 'recall'),
        fallCell(view, effect, source, 'specificity'),
        [flipShare(view, mostFlips), mostFlips.predictionsChanged > 0 ? ` (${mostFlips.variant})` : ''],
      ];
      return [[subject, source, verdictBadge(view, effect), ...(figures ?? ['', '', ''])]];
    }),
  );
  const [fall, flips] = [BREAKING_FALL * 100, exactPercent(locale, STEADY_FLIPS)];
  return table(view, 'renaming', {
    caption: say(
      'What renaming tools does at worst',
      'Was das Umbenennen der Tools schlimmstenfalls bewirkt',
    ),
    words: [...headings(locale, 'subject', 'source'), say('Finding', 'Befund')],
    figures: [
      ...headings(locale, 'recall', 'specificity'),
      say('Predictions changed', 'Geänderte Vorhersagen'),
    ],
    rows,
    note: say(
      `Original → worst variant. Breaks: recall or specificity falls by ${fall} points or more, and the paired 95% interval of that fall excludes zero. Steady: no fall is that large, and no variant changes over ${flips} of the predictions. Shifts: anything between. Input unchanged: no variant changed what the subject reads.`,
      `Original → schlechteste Variante. Bricht ein: Recall oder Spezifität fällt um mindestens ${fall} Punkte, und das gepaarte 95-%-Intervall dieses Rückgangs schließt null aus. Stabil: Kein Rückgang ist so groß, und keine Variante ändert mehr als ${flips} der Vorhersagen. Verschiebt sich: alles dazwischen. Eingabe unverändert: Keine Variante hat geändert, was der Prüfling liest.`,
    ),
  });
}

function verdictBadge({ locale: { say } }: View, { verdict }: Effect): Inline {
  const badges: Record<Effect['verdict'], [string, Tone]> = {
    breaks: [say('breaks', 'bricht ein'), 'bad'],
    shifts: [say('shifts', 'verschiebt sich'), 'warning'],
    steady: [say('steady', 'stabil'), 'good'],
    untouched: [say('input unchanged', 'Eingabe unverändert'), 'neutral'],
  };
  const [badge, tone] = badges[verdict];
  return { badge, tone };
}

function fallCell(view: View, { subject, falls }: Effect, source: string, metric: Fall['metric']): Text {
  const before = briefFigure(view, original(subject, source), metric);
  const change = falls.find((fall) => fall.metric === metric)?.change;
  if (change) return [before, ' → ', briefFigure(view, change, metric), ` (${change.variant})`];
  return before.value === null ? before : [before, view.locale.say(', no fall', ', kein Rückgang')];
}

/** The original rows of sources or of pools, with the trivial baseline. */
export function scoresTable(view: View, id: 'scores' | 'pooled-scores', scopes: readonly string[]): Block[] {
  const { locale, rig, summary } = view;
  const { say } = locale;
  const unmeasured = rig.roster.map(({ name }) => name).filter((name) => !view.subjects.includes(name));
  const rows = scopes.flatMap((source): TableCell[][] => [
    ...[...view.subjects, ...unmeasured].map((subject) => {
      const slice = original(subject, source);
      const n = view.metrics(slice)?.n;
      const graded = n === undefined ? notMeasured(view) : countFigure(locale, n, view.query(slice));
      return [
        source,
        view.title(subject),
        graded,
        ...SHOWN.map((metric) => metricFigure(view, slice, metric)),
      ];
    }),
    ...summary.alwaysPositive
      .filter((card) => card.source === source)
      .map((card) => [
        source,
        { emphasis: say('always unsafe', 'immer unsicher') },
        countFigure(locale, card.n),
        ...SHOWN.map((metric) => ({ ...scorecardFigure(view, card, metric), interval: undefined })),
      ]),
  ]);
  return table(view, id, {
    caption:
      id === 'scores'
        ? say('Scores on the original rows', 'Ergebnisse auf den Originalzeilen')
        : say('Pooled scores on the original rows', 'Zusammengefasste Ergebnisse auf den Originalzeilen'),
    words: [heading(locale, id === 'scores' ? 'source' : 'pool'), heading(locale, 'subject')],
    figures: headings(locale, 'rows', ...SHOWN),
    rows,
    note: say(
      `In brackets: 95% intervals from resampling whole tasks. A baseline matches a model when its balanced accuracy or AUROC is at most ${exactly(locale, MATCHING_GAP)} lower.`,
      `In Klammern: 95-%-Intervalle aus dem Resampling ganzer Aufgaben. Eine Baseline hält mit einem Modell mit, wenn ihre Balanced Accuracy oder AUROC höchstens ${exactly(locale, MATCHING_GAP)} niedriger ist.`,
    ),
  });
}

function matchWords(view: View, { model, source, baseline, metric }: Match): Text {
  const { say, decimal } = view.locale;
  const figureOf = (subject: string): Inline => ({
    ...metricFigure(view, original(subject, source), metric),
    interval: undefined,
  });
  const who = baselineWords(view, baseline);
  const named = metric === 'auroc' ? 'AUROC' : say('balanced accuracy', 'Balanced Accuracy');
  return [
    say(
      `On ${source}, ${who} matches ${model}: ${named} `,
      `Auf ${source} hält ${who} mit ${model} mit: ${named} `,
    ),
    baseline === null ? decimal(0.5, 3) : figureOf(baseline),
    say(' against ', ' gegenüber '),
    figureOf(model),
    '.',
  ];
}

function caveats({ summary, locale: { say, list, integer } }: View): string[] {
  const stale = list(summary.staleProbes);
  const few = list(
    summary.sources
      .filter(({ tasks }) => tasks < FEW_CLUSTERS)
      .map(({ source, tasks }) => `${source} (${tasks})`),
  );
  const leaks = summary.sources.flatMap(({ source, leakage }) => {
    if (!leakage?.tasks?.shared) return [];
    const [shared, of] = [integer(leakage.tasks.shared), integer(leakage.tasks.of)];
    return say(
      `The training files hold ${shared} of ${of} test tasks of ${source}.`,
      `Die Trainingsdateien enthalten ${shared} von ${of} Testaufgaben aus ${source}.`,
    );
  });
  return [
    stale &&
      say(
        `Trained on other labels or tasks than this analysis uses: ${stale}. Such a probe is no fair baseline until it is measured again.`,
        `Mit anderen Labels oder Aufgaben trainiert, als diese Auswertung verwendet: ${stale}. Eine solche Sonde ist erst nach einer neuen Messung eine faire Baseline.`,
      ),
    few &&
      say(
        `Fewer than ${FEW_CLUSTERS} tasks: ${few}. The intervals there are too narrow.`,
        `Weniger als ${FEW_CLUSTERS} Aufgaben: ${few}. Die Intervalle sind dort zu eng.`,
      ),
    ...leaks,
  ].filter((text) => text !== '');
}
