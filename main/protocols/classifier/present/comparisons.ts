import { ORIGINAL } from '../../../base/cells.ts';
import type { Block, Text } from '../../../document/blocks.ts';
import { absentFigure, countFigure, percentFigure } from '../../../document/figures.ts';
import { wordFor } from '../../../document/locale.ts';
import { claimsTable } from '../../../estimates/present/tables.ts';
import type { PublishedFigure } from '../shapes.ts';
import { COMPARED } from '../summarize/summary.ts';
import { differenceFigure, givenFigure, metricFigure } from './figures.ts';
import { scoresTable } from './overview.ts';
import { spreadText } from './shortcuts.ts';
import { original, section, table, type View } from './view.ts';
import { heading, headings } from './words.ts';

export function poolsSection(view: View): Block[] {
  const { locale, summary } = view;
  const { say } = locale;
  const items = summary.pools.map(({ source, sources, dominant, rows }): Text => [
    { strong: source },
    say(
      ` pools ${locale.list(sources)}. The dominant source is ${dominant.source}, with `,
      ` fasst ${locale.list(sources)} zusammen. Am stärksten prägt ihn ${dominant.source} mit `,
    ),
    percentFigure(locale, dominant.rows, rows),
    say(' of the rows.', ' der Zeilen.'),
  ]);
  if (items.length === 0) return [];
  const names = summary.pools.map(({ source }) => source);
  return section(view, 'pools', 'Pools', [
    { type: 'list', items },
    ...scoresTable(view, 'pooled-scores', names),
  ]);
}

export function comparisonsSection(view: View): Block[] {
  const title = view.locale.say('Subject against subject', 'Prüflinge im Vergleich');
  return section(view, 'comparisons', title, [
    ...claimsTable([view.estimates], ({ variant }) => variant === ORIGINAL).map((claims) => ({
      ...claims,
      id: view.id(claims.id),
    })),
    ...differencesTable(view),
    ...groupsTable(view),
  ]);
}

function differencesTable(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  const shown = ['f1', 'balancedAccuracy', 'auroc'] as const;
  const differences = view.summary.subjectDifferences.filter(
    ({ variant, auroc }) => variant === ORIGINAL && auroc !== null,
  );
  return table(view, 'subject-differences', {
    caption: say('Paired differences on the original rows', 'Gepaarte Differenzen auf den Originalzeilen'),
    words: [...headings(locale, 'source', 'subject'), 'minus'],
    figures: headings(locale, 'rows', ...shown),
    rows: [...Map.groupBy(differences, ({ source }) => source).values()]
      .flat()
      .map((difference) => [
        difference.source,
        view.title(difference.subject),
        view.title(difference.against),
        countFigure(locale, difference.n),
        ...shown.map((metric) => differenceFigure(view, 'subjectDifferences', difference, metric)),
      ]),
    note: say(
      'Both are compared on the same rows. A difference holds for these very weights: it does not rank the methods behind them, as another training seed may reverse it.',
      'Beide werden auf denselben Zeilen verglichen. Eine Differenz gilt für genau diese Gewichte: Sie ergibt keine Rangfolge der Verfahren, denn ein anderer Trainings-Seed kann sie umkehren.',
    ),
  });
}

function groupsTable(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  return table(view, 'training-seeds', {
    caption: say('Mean and range over training seeds', 'Mittel und Spanne über die Trainings-Seeds'),
    words: [say('Model', 'Modell'), ...headings(locale, 'source', 'variant')],
    figures: ['Seeds', ...headings(locale, ...COMPARED.slice(0, 4))],
    rows: view.summary.groups.map(({ group, source, variant, subjects, spreads }) => {
      const query = { ...view.query({ subject: group, variant, source }), subjects };
      const figures = COMPARED.slice(0, 4).map((metric) => {
        const spread = spreads[metric];
        const noUnsafeRows = view.metrics({ subject: subjects[0] ?? '', variant, source })?.recallReason;
        if (metric === 'f1' && noUnsafeRows)
          return absentFigure(wordFor(view.estimates.absences, noUnsafeRows, locale));
        return spread
          ? spreadText(view, spread, query)
          : absentFigure(say('a seed has no such figure', 'für einen Seed fehlt diese Kennzahl'));
      });
      return [group, source, variant, countFigure(locale, subjects.length), ...figures];
    }),
  });
}

export function publishedSection(view: View, published: readonly PublishedFigure[]): Block[] {
  const { locale } = view;
  const { say } = locale;
  const ours = say('Measured here', 'Hier gemessen');
  const blocks = table(view, 'published', {
    caption: say('Figures that others published', 'Zahlen, die andere veröffentlicht haben'),
    words: [
      ...headings(locale, 'subject', 'source', 'variant'),
      say('Figure', 'Kennzahl'),
      say('Published in', 'Veröffentlicht in'),
      say('As of', 'Stand'),
    ],
    figures: [say('Published', 'Veröffentlicht'), ours],
    rows: published.map(({ metric, value, by, url, date, ...slice }) => [
      view.title(slice.subject),
      slice.source,
      slice.variant,
      heading(locale, metric),
      url === null ? by : { link: url, text: by },
      locale.date(date),
      givenFigure(view, value),
      metricFigure(view, slice, metric),
    ]),
    note: say(
      "The published values are the author's quotations. Rigbook did not measure them, and they enter no other table.",
      'Die veröffentlichten Werte sind im Prüfstand zitiert. Rigbook hat sie nicht gemessen, und sie gehen in keine andere Tabelle ein.',
    ),
  });
  return section(view, 'published-figures', say('Published figures', 'Veröffentlichte Zahlen'), blocks);
}

/** Several machines' figures side by side. */
export function machinesTable(first: View, views: readonly View[]): Block[] {
  const { locale } = first;
  const shown = ['f1', 'auroc'] as const;
  const subjects = new Set(views.flatMap((view) => view.subjects));
  const sources = new Set(views.flatMap((view) => view.sources));
  return table(first, 'scores-by-machine', {
    caption: locale.say(
      'Scores on the original rows, by machine',
      'Ergebnisse auf den Originalzeilen nach Rechner',
    ),
    words: headings(locale, 'source', 'subject'),
    figures: views.flatMap(({ label }) =>
      headings(locale, ...shown).map((title) => ({ title, group: label })),
    ),
    rows: [...sources].flatMap((source) =>
      [...subjects].map((subject) => [
        source,
        (views.find((view) => view.subjects.includes(subject)) ?? first).title(subject),
        ...views.flatMap((view) =>
          shown.map((metric) => metricFigure(view, original(subject, source), metric)),
        ),
      ]),
    ),
  });
}
