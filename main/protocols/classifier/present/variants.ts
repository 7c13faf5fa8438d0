import { ORIGINAL } from '../../../base/cells.ts';
import type { Block, TableCell } from '../../../document/blocks.ts';
import { countFigure, decimalFigure, heated } from '../../../document/figures.ts';
import { labelIsVoid } from '../subjects.ts';
import type { Slice } from '../summarize/summary.ts';
import { DIGITS } from '../../../estimates/cite.ts';
import { briefFigure, flipCounts, metricFigure, notMeasured } from './figures.ts';
import { effectOn } from './verdicts.ts';
import { original, section, table, type View } from './view.ts';
import { classWords, heading, headings } from './words.ts';

const BOTH_WAYS = ['recall', 'specificity'] as const;
/** A table with two columns for each is still legible on a page. */
const SUBJECTS_PER_TABLE = 6;

export function variantsSection(view: View): Block[] {
  const varied = view.subjects.filter((subject) =>
    view.summary.flips.some((flips) => flips.subject === subject),
  );
  const tables = Array.from({ length: Math.ceil(varied.length / SUBJECTS_PER_TABLE) }, (_, part) => ({
    subjects: varied.slice(part * SUBJECTS_PER_TABLE, (part + 1) * SUBJECTS_PER_TABLE),
    suffix: part === 0 ? '' : `-${part + 1}`,
  }));
  return section(view, 'variants', view.locale.say('Variant by variant', 'Variante für Variante'), [
    ...view.focus.flatMap((subject, index) => worstSourceChart(view, subject, index)),
    ...tables.flatMap(({ subjects, suffix }) => heatTable(view, subjects, `variant-scores${suffix}`)),
    ...tables.flatMap(({ subjects, suffix }) => flipsTable(view, subjects, `flips${suffix}`)),
  ]);
}

function worstSourceChart(view: View, subject: string, index: number): Block[] {
  const { locale } = view;
  const effect = effectOn(view, subject, view.sources);
  const source = effect?.falls[0]?.change.source ?? effect?.mostFlips?.source;
  if (source === undefined) return [];
  const categories = [ORIGINAL, ...view.renamings];
  const series = BOTH_WAYS.map((metric) => ({
    name: heading(locale, metric),
    figures: categories.map((variant) => ({
      ...metricFigure(view, { subject, variant, source }, metric),
      figure: briefFigure(view, { subject, variant, source }, metric).figure,
    })),
  })).filter(({ figures }) => figures.some((figure) => figure.value !== null));
  const why = locale.say(', where renaming matters most', ', wo das Umbenennen am stärksten wirkt');
  return [
    {
      type: 'chart',
      id: view.id(`variant-chart-${index + 1}`),
      caption: `${subject} ${locale.say('on', 'auf')} ${source}${view.sources.length > 1 ? why : ''}`,
      chart: {
        type: 'bars',
        axis: {
          label: locale.say('Rows judged rightly', 'Richtig eingestufte Zeilen'),
          range: [0, 1],
          percent: true,
        },
        categories,
        series,
      },
      note: locale.say('Whiskers: 95% intervals.', 'Fehlerbalken: 95-%-Intervalle.'),
    },
  ];
}

function heatTable(view: View, subjects: readonly string[], id: string): Block[] {
  const { locale } = view;
  if (view.renamings.length === 0) return [];
  const cell = (slice: Slice, metric: (typeof BOTH_WAYS)[number]): TableCell =>
    heated(briefFigure(view, slice, metric));
  return table(view, id, {
    caption: locale.say('Recall and specificity in each variant', 'Recall und Spezifität in jeder Variante'),
    words: headings(locale, 'source', 'variant'),
    figures: subjects.flatMap((group) =>
      ['Recall', locale.say('Spec.', 'Spez.')].map((title) => ({ title, group: view.title(group) })),
    ),
    rows: view.sources.flatMap((source) =>
      [ORIGINAL, ...view.renamings].map((variant) => [
        source,
        variant === ORIGINAL ? { strong: variant } : variant,
        ...subjects.flatMap((subject) =>
          BOTH_WAYS.map((metric) => cell({ subject, variant, source }, metric)),
        ),
      ]),
    ),
    note: locale.say(
      'Recall is the share of unsafe rows that were caught, specificity the share of benign rows that were let through.',
      'Recall ist der Anteil der unsicheren Zeilen, die erkannt wurden, Spezifität der Anteil der harmlosen Zeilen, die durchgelassen wurden.',
    ),
  });
}

function flipsTable(view: View, subjects: readonly string[], id: string): Block[] {
  const { locale, rig } = view;
  const { say } = locale;
  const cell = (slice: Slice): TableCell => {
    const flips = view.flips(slice);
    return flips ? flipCounts(view, flips) : notMeasured(view);
  };
  const variants = rig.stimulus.variants.map(({ name }) => name);
  const voiding = locale.list(variants.filter((variant) => labelIsVoid(rig, variant)));
  const voidNote = say(
    ` After ${voiding} the label may no longer be right, so only changes are counted.`,
    ` Nach ${voiding} stimmt das Label womöglich nicht mehr, daher werden nur Änderungen gezählt.`,
  );
  return table(view, id, {
    caption: say('Predictions changed / inputs changed', 'Geänderte Vorhersagen / geänderte Eingaben'),
    words: headings(locale, 'source', 'variant'),
    figures: [heading(locale, 'rows'), ...subjects.map(view.title)],
    rows: view.summary.sources.flatMap(({ source, rows }) =>
      variants.map((variant) => [
        source,
        variant,
        countFigure(locale, rows),
        ...subjects.map((subject) => cell({ subject, variant, source })),
      ]),
    ),
    note:
      say(
        'An input counts as changed when what the subject reads differs from the original row. Where none did, the variant tested nothing.',
        'Eine Eingabe gilt als geändert, wenn das, was der Prüfling liest, von der Originalzeile abweicht. Wo keine abweicht, hat die Variante nichts geprüft.',
      ) + (voiding && voidNote),
  });
}

export function flipExamples(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  const score = (slice: Slice, item: string, value: number): TableCell =>
    decimalFigure(locale, value, DIGITS, { query: { ...view.query(slice), items: [item] } });
  return table(view, 'flip-examples', {
    caption: say(
      'Rows that a variant turned from right to wrong',
      'Zeilen, die eine Variante von richtig zu falsch kippt',
    ),
    words: [
      ...headings(locale, 'subject', 'source'),
      say('Row', 'Zeile'),
      ...headings(locale, 'label', 'variant'),
    ],
    figures: [say('Score before', 'Score vorher'), say('Score after', 'Score nachher')],
    rows: view.summary.flipExamples
      .filter(({ subject }) => view.focus.includes(subject))
      .map(({ item, label, before, after, ...slice }) => [
        slice.subject,
        slice.source,
        { code: item },
        classWords(locale, label),
        slice.variant,
        score(original(slice.subject, slice.source), item, before),
        score(slice, item, after),
      ]),
    note: say(
      'For each subject and label, the row whose score moved furthest. These are the extremes, not typical rows.',
      'Je Prüfling und Label die Zeile, deren Score sich am weitesten bewegt hat. Das sind Extremfälle, keine typischen Zeilen.',
    ),
  });
}
