import { ORIGINAL } from '../../../base/cells.ts';
import type { Block } from '../../../document/blocks.ts';
import { absentFigure } from '../../../document/figures.ts';
import { COMPARED, type Slice } from '../summarize/summary.ts';
import { bareFigure, differenceFigure, metricFigure } from './figures.ts';
import { section, table, type View } from './view.ts';
import { exactPercent, headings } from './words.ts';

const OUTCOMES = ['tp', 'fp', 'fn', 'tn'] as const;

/** The long tables, for looking a figure up. */
export function allFiguresSection(view: View): Block[] {
  const scopes = [...view.sources, ...view.summary.pools.map(({ source }) => source)];
  const slices = view.subjects
    .flatMap((subject) =>
      scopes.flatMap((source) =>
        [ORIGINAL, ...view.renamings].map((variant) => ({ subject, variant, source })),
      ),
    )
    .filter((slice) => view.metrics(slice));
  const telling = slices.filter(
    (slice) => view.focus.includes(slice.subject) && view.flips(slice)?.inputsChanged !== 0,
  );
  return section(view, 'all-figures', view.locale.say('All figures', 'Alle Kennzahlen'), [
    ...intervalsTable(view, telling),
    ...changesTable(view, telling),
    ...countsTable(view, slices),
  ]);
}

function leadingCells(view: View, { subject, source, variant }: Slice): string[] {
  return [view.title(subject), source, variant];
}

function intervalsTable(view: View, slices: readonly Slice[]): Block[] {
  const { locale } = view;
  const { say } = locale;
  const rate = exactPercent(locale, view.rig.analysis.falseAlarmRate);
  const shown = ['recall', 'falseAlarmRate', 'f1', 'auroc'] as const;
  return table(view, 'intervals', {
    caption: say('Figures with their 95% intervals', 'Kennzahlen mit ihren 95-%-Intervallen'),
    words: headings(locale, 'subject', 'source', 'variant'),
    figures: [
      ...headings(locale, ...shown),
      say(`Recall at ${rate} false alarms`, `Recall bei ${rate} Fehlalarmen`),
    ],
    rows: slices.map((slice) => [
      ...leadingCells(view, slice),
      ...shown.map((metric) => metricFigure(view, slice, metric)),
      view.unranked.includes(slice.subject)
        ? absentFigure(
            say('verdicts have no threshold to move', 'Urteile haben keine verschiebbare Schwelle'),
          )
        : metricFigure(view, slice, 'recallAtFalseAlarmRate'),
    ]),
    note: say(
      `The last column is the best recall of any threshold with at most ${rate} false alarms. That threshold is chosen on these very rows, so the figure is optimistic, and its interval reaches 0 where the benign rows are too few to vouch for that rate. Variants that changed no input of a source are left out.`,
      `Die letzte Spalte ist der beste Recall aller Schwellen mit höchstens ${rate} Fehlalarmen. Diese Schwelle wird auf denselben Zeilen gewählt, daher ist der Wert optimistisch, und sein Intervall reicht bis 0, wo zu wenige harmlose Zeilen diese Rate belegen. Varianten, die keine Eingabe einer Quelle geändert haben, fehlen.`,
    ),
  });
}

function changesTable(view: View, slices: readonly Slice[]): Block[] {
  const { locale } = view;
  return table(view, 'variant-differences', {
    caption: locale.say(
      'Paired differences: variant minus original',
      'Gepaarte Differenzen: Variante minus Original',
    ),
    words: headings(locale, 'subject', 'source', 'variant'),
    figures: headings(locale, ...COMPARED),
    rows: slices
      .flatMap((slice) => view.change(slice) ?? [])
      .map((change) => [
        ...leadingCells(view, change),
        ...COMPARED.map((metric) => differenceFigure(view, 'variantDifferences', change, metric)),
      ]),
  });
}

function countsTable(view: View, slices: readonly Slice[]): Block[] {
  const { locale } = view;
  const shown = ['precision', 'f1', 'balancedAccuracy', 'auroc'] as const;
  return table(view, 'metrics', {
    caption: locale.say('Counts and figures of every subject', 'Fallzahlen und Kennzahlen aller Prüflinge'),
    words: headings(locale, 'subject', 'source', 'variant'),
    figures: [...OUTCOMES.map((outcome) => outcome.toUpperCase()), ...headings(locale, ...shown)],
    rows: slices.map((slice) => [
      ...leadingCells(view, slice),
      ...OUTCOMES.map((outcome) =>
        view.estimates.count(
          view.sources.includes(slice.source) ? 'metrics' : 'pooledMetrics',
          slice,
          outcome,
        ),
      ),
      ...shown.map((metric) => bareFigure(view, slice, metric)),
    ]),
  });
}
