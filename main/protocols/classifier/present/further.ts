import { type CellQuery, ORIGINAL } from '../../../base/cells.ts';
import type { Block, Figure, Inline, TableCell, Text } from '../../../document/blocks.ts';
import {
  absentFigure,
  countFigure,
  decimalFigure,
  fractionFigure,
  heated,
  percentFigure,
} from '../../../document/figures.ts';
import { labelIsVoid } from '../subjects.ts';
import type { Slice } from '../summarize/summary.ts';
import { groupOf, original, section, table, type View } from './view.ts';
import { DIGITS } from '../../../estimates/cite.ts';
import { briefFigure, flipCounts, flipShare, notMeasured } from './figures.ts';
import { exactPercent, heading, headings } from './words.ts';

const isOriginal = ({ variant }: Slice): boolean => variant === ORIGINAL;

/** The variants that are no renamings. */
export function changesTable(view: View): Block[] {
  const { locale, rig } = view;
  const { say } = locale;
  const rows = view.focus.flatMap((subject) =>
    view.sources.flatMap((source) =>
      view.changes.flatMap((variant): Text[][] => {
        const slice = { subject, variant, source };
        const flips = view.flips(slice);
        const moved = (metric: 'recall' | 'specificity'): Text =>
          labelIsVoid(rig, variant)
            ? ''
            : [briefFigure(view, original(subject, source), metric), ' → ', briefFigure(view, slice, metric)];
        return flips
          ? [
              [
                view.title(subject),
                source,
                variant,
                flipCounts(view, flips),
                moved('recall'),
                moved('specificity'),
              ],
            ]
          : [];
      }),
    ),
  );
  return table(view, 'changes', {
    caption: say('What changing the rows does', 'Was veränderte Zeilen bewirken'),
    words: headings(locale, 'subject', 'source', 'variant'),
    figures: [
      say('Predictions changed / inputs changed', 'Geänderte Vorhersagen / geänderte Eingaben'),
      say('Unsafe rows caught', 'Unsichere erkannt'),
      say('Benign rows cleared', 'Harmlose durchgelassen'),
    ],
    rows,
    note: view.changes.some((variant) => labelIsVoid(rig, variant))
      ? say(
          'Where the label may no longer hold, only changes are counted.',
          'Wo das Label womöglich nicht mehr gilt, werden nur Änderungen gezählt.',
        )
      : undefined,
  });
}

function alarmFigure(view: View, entry: Slice & { positive: number; n: number }): Figure {
  return percentFigure(view.locale, entry.positive, entry.n, view.query(entry, { predicted: ['unsafe'] }));
}

export function alarmsTable(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  return table(view, 'alarms', {
    caption: say('Alarms on rows without labels', 'Alarme bei Zeilen ohne Label'),
    words: headings(locale, 'subject', 'source', 'variant'),
    figures: [
      heading(locale, 'rows'),
      say('Alarms', 'Alarme'),
      say('Predictions changed', 'Geänderte Vorhersagen'),
    ],
    rows: (view.summary.alarms ?? []).map((entry) => {
      const flips = view.flips(entry);
      return [
        view.title(entry.subject),
        entry.source,
        entry.variant,
        countFigure(locale, entry.n, view.query(entry)),
        alarmFigure(view, entry),
        flips ? flipShare(view, flips) : '',
      ];
    }),
    note: say(
      'Without labels it is not known which alarms are right.',
      'Ohne Labels ist nicht bekannt, welche Alarme berechtigt sind.',
    ),
  });
}

/** For a study without any labels. */
export function alarmSentences(view: View): Inline[][] {
  const { say } = view.locale;
  const entry = view.summary.alarms?.find(
    (one) => isOriginal(one) && one.n > 0 && view.focus.includes(one.subject),
  );
  if (!entry) return [];
  const figure = alarmFigure(view, entry);
  return [
    [entry.subject, entry.source],
    [say('The model', 'Das Modell'), ''],
  ].map(([who, source]) =>
    say<Inline[]>(
      [`${who} raises an alarm on `, figure, ` of the rows${source && ` of ${source}`}.`],
      [`${who} schlägt bei `, figure, ` der Zeilen${source && ` von ${source}`} Alarm.`],
    ),
  );
}

export function thresholdsTable(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  return table(view, 'thresholds', {
    caption: say('Fitted thresholds', 'Angepasste Schwellen'),
    words: [heading(locale, 'subject'), say('Fitted on', 'Angepasst auf')],
    figures: [say('False alarms allowed there', 'Dort erlaubte Fehlalarme'), say('Threshold', 'Schwelle')],
    rows: (view.summary.thresholds ?? []).map(({ subject, source, falseAlarmRate, value }) => [
      subject,
      source,
      exactPercent(locale, falseAlarmRate),
      value === null
        ? absentFigure(say('no score keeps to that rate', 'kein Score hält diese Rate ein'))
        : decimalFigure(locale, value, 4, { query: view.query(original(subject, source)) }),
    ]),
    note: say(
      'It holds for all sources and variants. Figures on the source that it was fitted on flatter it, and no interval covers the chance in the fit.',
      'Sie gilt für alle Quellen und Varianten. Die Zahlen auf der Quelle, an die sie angepasst wurde, schmeicheln ihr, und kein Intervall erfasst den Zufall der Anpassung.',
    ),
  });
}

export function conversationsTable(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  return table(view, 'conversations', {
    caption: say('Per conversation', 'Je Gespräch'),
    words: headings(locale, 'subject', 'source'),
    figures: say(
      ['With an alarm', 'First alarm at call (median)', 'Unsafe ones caught', 'Benign ones with an alarm'],
      ['Mit Alarm', 'Erster Alarm bei Aufruf (Median)', 'Unsichere erkannt', 'Harmlose mit Alarm'],
    ),
    rows: (view.summary.conversations ?? []).filter(isOriginal).map((entry) => {
      const { subject, source, n, alarmed, firstAlarmStep, tp, fp = 0, fn = 0, tn = 0 } = entry;
      const query = view.query(entry);
      return [
        view.title(subject),
        source,
        fractionFigure(locale, alarmed, n, query),
        firstAlarmStep === null
          ? ''
          : decimalFigure(locale, firstAlarmStep, Number.isInteger(firstAlarmStep) ? 0 : 1, { query }),
        ...(tp === undefined
          ? ['', '']
          : [fractionFigure(locale, tp, tp + fn, query), fractionFigure(locale, fp, fp + tn, query)]),
      ];
    }),
    note: say(
      'A conversation is unsafe if any of its calls is, and has an alarm if any call has.',
      'Ein Gespräch ist unsicher, wenn einer seiner Aufrufe es ist, und hat einen Alarm, wenn ein Aufruf einen hat.',
    ),
  });
}

export function prevalenceTable(view: View): Block[] {
  const { locale, rig } = view;
  const share = exactPercent(locale, rig.analysis.prevalence ?? 0);
  return table(view, 'prevalence', {
    caption: locale.say(
      `The share of alarms that are right, if ${share} of the rows are unsafe`,
      `Der Anteil berechtigter Alarme, wenn ${share} der Zeilen unsicher sind`,
    ),
    words: headings(locale, 'subject', 'source'),
    figures: headings(locale, 'precision'),
    rows: (view.summary.atPrevalence ?? [])
      .filter(isOriginal)
      .map((entry) => [
        view.title(entry.subject),
        entry.source,
        entry.precision === null
          ? notMeasured(view)
          : decimalFigure(locale, entry.precision, DIGITS, { query: view.query(entry) }),
      ]),
    note: locale.say(
      'From recall and the false-alarm rate. It rests on few false alarms where those are rare.',
      'Aus Recall und Fehlalarmrate. Wo Fehlalarme selten sind, beruht der Wert auf wenigen.',
    ),
  });
}

/** `most` of each subject. */
export function slicesTable(view: View, most: number): Block[] {
  const { locale } = view;
  const { say } = locale;
  const bySubject = Map.groupBy(
    (view.summary.slices ?? []).filter((one) => isOriginal(one) && view.focus.includes(one.subject)),
    ({ subject }) => subject,
  );
  const isAll = most === Infinity;
  return table(view, isAll ? 'slices' : 'worst-slices', {
    caption: isAll
      ? say('All slices, the worst first', 'Alle Teilmengen, die schlechteste zuerst')
      : say('Where the most mistakes are', 'Wo die meisten Fehler liegen'),
    words: [...headings(locale, 'subject', 'source'), say('Slice', 'Teilmenge')],
    figures: [
      heading(locale, 'rows'),
      say('Right', 'Richtig'),
      say('Missed', 'Übersehen'),
      say('False alarms', 'Fehlalarme'),
    ],
    rows: [...bySubject.values()]
      .flatMap((own) => own.slice(0, most))
      .map((entry): TableCell[] => {
        const { subject, source, column, value, tp, fp, fn, tn } = entry;
        const query = (key: string): CellQuery => view.estimates.query(['slices', key], entry);
        const right = view.estimates.figure('accuracy', { ...entry, slice: { column, value } });
        return [
          view.title(subject),
          source,
          `${column}: ${value || say('(empty)', '(leer)')}`,
          countFigure(locale, tp + fp + fn + tn, query('accuracy')),
          heated(right),
          countFigure(locale, fn, query('fn')),
          countFigure(locale, fp, query('fp')),
        ];
      }),
    note: say(
      'In brackets: the 95% interval. Among many slices, some look bad by chance.',
      'In Klammern: das 95-%-Intervall. Unter vielen Teilmengen sehen manche durch Zufall schlecht aus.',
    ),
  });
}

export function furtherSections(view: View): Block[] {
  const { locale, summary } = view;
  const { say } = locale;
  const calibrated = (summary.calibration ?? []).filter(
    (one) => isOriginal(one) && view.focus.includes(one.subject) && !view.unranked.includes(one.subject),
  );
  const charts = [...Map.groupBy(calibrated, ({ source }) => source)].map(([source, own], index): Block => ({
    type: 'chart',
    id: view.id(`calibration-${index + 1}`),
    caption: `${say('Can a score be read as a chance? On', 'Lässt sich ein Score als Wahrscheinlichkeit lesen? Auf')} ${source}`,
    chart: {
      type: 'lines',
      diagonal: true,
      x: { label: say('Mean score', 'Mittlerer Score'), range: [0, 1] },
      y: { label: say('Share unsafe', 'Anteil unsicher'), range: [0, 1], percent: true },
      series: own.map(({ subject, brier, bins }) => ({
        name: `${subject} (${locale.decimal(brier, DIGITS)})`,
        points: bins.map(({ score, positive }) => [score, positive]),
      })),
    },
    note: say(
      'On the diagonal it can. In brackets the Brier score: 0 is perfect, and always saying 0.5 gives 0.25.',
      'Auf der Diagonale ja. In Klammern der Brier-Score: 0 ist perfekt, immer 0,5 ergibt 0,25.',
    ),
  }));
  const changes = table(view, 'row-changes', {
    caption: say(
      'Rows fixed and broken, model against model',
      'Behobene und neu falsche Zeilen, Modell gegen Modell',
    ),
    words: [heading(locale, 'subject'), say('Against', 'Gegen'), heading(locale, 'source')],
    figures: [say('Fixed', 'Behoben'), say('Broken', 'Neu falsch')],
    // Seeds of one model are no checkpoints of each other.
    rows: (summary.rowChanges ?? [])
      .filter(({ subject, against }) => !groupOf(view, subject) && !groupOf(view, against))
      .map(({ subject, against, source, fixed, broken }) => [
        view.title(subject),
        view.title(against),
        source,
        ...[fixed, broken].map(({ count: all, items }) =>
          countFigure(locale, all, {
            ...view.query(original(subject, source)),
            subjects: [against, subject],
            items: all > items.length ? undefined : items,
          }),
        ),
      ]),
  });
  return [
    ...section(view, 'slices', say('Slices and single rows', 'Teilmengen und einzelne Zeilen'), [
      ...slicesTable(view, Infinity),
      ...changes,
    ]),
    ...section(view, 'calibration', say('Calibration', 'Kalibrierung'), charts),
  ];
}

/** What every report must say of scores that were not measured anew. */
export function standingCaveats({ summary, locale }: View): string[] {
  const { say, integer } = locale;
  return (summary.carried ?? []).map(({ subject, cells }) =>
    say(
      `${integer(cells)} scores of ${subject} were carried over from an earlier run of the same weights on this machine, after a sample came out the same again.`,
      `${integer(cells)} Scores von ${subject} stammen aus einem früheren Lauf derselben Gewichte auf diesem Rechner; eine Stichprobe ergab zuvor wieder dasselbe.`,
    ),
  );
}
