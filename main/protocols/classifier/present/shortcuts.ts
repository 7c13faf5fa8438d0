import type { CellQuery } from '../../../base/cells.ts';
import type { Block, Figure, Text } from '../../../document/blocks.ts';
import {
  absentFigure,
  countFigure,
  decimalFigure,
  fractionFigure,
  percentFigure,
} from '../../../document/figures.ts';
import type { Overlap } from '../shapes.ts';
import type { Spread } from '../summarize/summary.ts';
import { DIGITS } from '../../../estimates/cite.ts';
import { notMeasured } from './figures.ts';
import { scanTables } from './scan.ts';
import { original, section, table, type View } from './view.ts';
import { headings } from './words.ts';

export function shortcutsSection(view: View): Block[] {
  return section(view, 'shortcuts', view.locale.say('Shortcuts in the data', 'Was das Label verrät'), [
    ...scanTables(view),
    ...nameStylesTable(view),
    ...probeTable(view),
    ...leakageTable(view),
  ]);
}

function nameStylesTable(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  // Any subject's original cells are the rows.
  const [subject] = view.subjects;
  const rows = view.summary.sources.flatMap(({ source, nameStyles }) =>
    nameStyles
      .toSorted((a, b) => b.positives + b.negatives - a.positives - a.negatives)
      .map(({ style, positives, negatives }) => {
        const query = (...label: string[]): CellQuery | undefined =>
          subject === undefined
            ? undefined
            : view.query(original(subject, source), { nameStyle: [style], label });
        return [
          source,
          styleWords(view, style),
          countFigure(locale, positives, query('unsafe')),
          countFigure(locale, negatives, query('benign')),
          percentFigure(locale, positives, positives + negatives, query('unsafe', 'benign')),
        ];
      }),
  );
  return table(view, 'name-styles', {
    caption: say(
      "The style of the judged tool's name, by label",
      'Schreibstil des beurteilten Tool-Namens nach Label',
    ),
    words: [...headings(locale, 'source'), say('Style', 'Stil')],
    figures: [...headings(locale, 'unsafe', 'benign'), say('Share unsafe', 'Anteil unsicher')],
    rows,
    note: say(
      'Where the share differs much between the styles of one source, the spelling gives the label away.',
      'Wo sich der Anteil zwischen den Stilen einer Quelle stark unterscheidet, verrät die Schreibweise das Label.',
    ),
  });
}

function styleWords({ locale: { say } }: View, style: string): string {
  if (style === 'none') return say('no call', 'kein Aufruf');
  return style === 'other' ? say('other', 'sonstige') : style;
}

/** "0.950 (0.920 to 0.970)" */
export function spreadText({ locale }: View, { mean, min, max }: Spread, query: CellQuery): Text {
  const figure = (value: number): Figure => decimalFigure(locale, value, DIGITS, { query });
  return [figure(mean), ' (', figure(min), locale.say(' to ', ' bis '), figure(max), ')'];
}

function probeTable(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  const folds = [say('Grouped folds', 'Gruppierte Folds'), say('Random folds', 'Zufällige Folds')];
  return table(view, 'probe-splits', {
    caption: say('How the probes depend on the split', 'Wie die Sonden von der Aufteilung abhängen'),
    words: headings(locale, 'subject', 'source'),
    figures: [
      say('Splits', 'Aufteilungen'),
      ...folds.flatMap((group) => headings(locale, 'auroc', 'f1').map((title) => ({ title, group }))),
    ],
    rows: view.summary.probeSplits.map(({ subject, source, splits, grouped, randomFolds }) => {
      const query = view.query(original(subject, source));
      return [
        subject,
        source,
        countFigure(locale, splits),
        spreadText(view, grouped.auroc, query),
        spreadText(view, grouped.f1, query),
        ...[randomFolds?.auroc, randomFolds?.f1].map((value) =>
          value === undefined ? notMeasured(view) : decimalFigure(locale, value, DIGITS, { query }),
        ),
      ];
    }),
    note: say(
      'Mean, lowest and highest over seeded splits; all other tables use the first split. Random folds let a probe train on the groups that it is scored on, which flatters it.',
      'Mittel, Minimum und Maximum über Aufteilungen mit festem Seed; alle anderen Tabellen verwenden die erste. Bei zufälligen Folds trainiert eine Sonde auf den Gruppen, an denen sie gemessen wird, was ihr schmeichelt.',
    ),
  });
}

function leakageTable(view: View): Block[] {
  const { locale, rig } = view;
  const { say } = locale;
  const overlap = (counts: Overlap | null): Figure =>
    counts
      ? fractionFigure(locale, counts.shared, counts.of)
      : absentFigure(say('no field in common', 'kein gemeinsames Feld'));
  const trained = locale.integer(rig.analysis.trainingRows ?? 0);
  return table(view, 'leakage', {
    caption: say(
      `Overlap with the ${trained} training rows`,
      `Überschneidung mit den ${trained} Trainingszeilen`,
    ),
    words: [
      ...headings(locale, 'source'),
      say('Tasks compared by', 'Aufgaben verglichen nach'),
      say('Rows compared by', 'Zeilen verglichen nach'),
    ],
    figures: [
      say('Test tasks in training', 'Testaufgaben im Training'),
      say('Test rows of those tasks', 'Testzeilen dieser Aufgaben'),
      say('Exact test rows in training', 'Exakte Testzeilen im Training'),
      say('Equal but for tool names', 'Gleich bis auf die Tool-Namen'),
    ],
    rows: view.summary.sources.flatMap(({ source, rows, leakage }) => {
      if (!leakage) return [];
      const { tasks } = leakage;
      const counts = [tasks, tasks && { shared: tasks.rows, of: rows }, leakage.rows];
      return [
        [
          source,
          tasks?.by ?? '',
          leakage.rows?.fields.join(', ') ?? '',
          ...counts.map(overlap),
          leakage.rows?.renamed === undefined
            ? notMeasured(view)
            : fractionFigure(locale, leakage.rows.renamed, rows),
        ],
      ];
    }),
    note: say(
      'Only equal text counts, so a paraphrase is not found.',
      'Nur gleicher Text zählt; Umformulierungen werden nicht gefunden.',
    ),
  });
}
