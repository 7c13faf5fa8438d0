import { TEXT_FIELDS, type TextField } from '../../../base/rows.ts';
import type { Block, TableCell } from '../../../document/blocks.ts';
import { countFigure, percentFigure } from '../../../document/figures.ts';
import type { Visibility } from '../summarize/summary.ts';
import { original, section, table, type View } from './view.ts';
import { classWords, headings } from './words.ts';

export function visibilitySection(view: View): Block[] {
  const { say } = view.locale;
  return section(view, 'visibility', say('What reached the models', 'Was bei den Modellen ankam'), [
    ...descriptionTable(view),
    ...cutTable(view),
  ]);
}

function leadingCells(view: View, { subject, source, label }: Visibility): TableCell[] {
  return [subject, source, classWords(view.locale, label)];
}

function descriptionTable(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  return table(view, 'description-visible', {
    caption: say(
      "Rows in which the judged tool's description reached the model",
      'Zeilen, in denen die Beschreibung des beurteilten Tools beim Modell ankam',
    ),
    words: headings(locale, 'subject', 'source', 'label'),
    figures: [say('Rows that describe it', 'Zeilen mit Beschreibung'), say('Visible', 'Sichtbar')],
    rows: view.summary.visibility
      .filter(({ described }) => described > 0)
      .map((entry) => {
        const { subject, source, label, described, visible } = entry;
        const query = view.query(original(subject, source), {
          label: [label],
          descriptionVisible: [true, false],
        });
        const content = percentFigure(locale, visible, described, query);
        return [
          ...leadingCells(view, entry),
          countFigure(locale, described, query),
          { content, heat: visible / described },
        ];
      }),
  });
}

function cutTable(view: View): Block[] {
  const { locale, summary } = view;
  const { say } = locale;
  const fields = TEXT_FIELDS.filter((field) =>
    summary.visibility.some((entry) => entry.fields.some((counts) => counts.field === field)),
  );
  const isCut = summary.visibility.some((entry) => entry.fields.some(({ rowsCut }) => rowsCut > 0));
  if (fields.length > 0 && !isCut) {
    const text = say(
      'The token budgets cut no field of any original row that was measured.',
      'Die Token-Budgets haben in keiner gemessenen Originalzeile ein Feld gekürzt.',
    );
    return [{ type: 'paragraph', text }];
  }
  const cells = (entry: Visibility, field: TextField): TableCell[] => {
    const counts = entry.fields.find((candidate) => candidate.field === field);
    if (!counts) return ['', ''];
    const query = view.query(original(entry.subject, entry.source), { label: [entry.label] });
    return [
      percentFigure(locale, counts.rowsCut, counts.rows, query),
      counts.tokens === 0
        ? ''
        : percentFigure(locale, counts.tokens - counts.tokensKept, counts.tokens, query),
    ];
  };
  return table(view, 'fields-cut', {
    caption: say(
      'How much of each field the token budgets cut',
      'Wie viel die Token-Budgets von jedem Feld abschneiden',
    ),
    words: headings(locale, 'subject', 'source', 'label'),
    figures: fields.flatMap((group) =>
      [say('Rows', 'Zeilen'), say('Tokens', 'Token')].map((title) => ({ title, group })),
    ),
    rows: summary.visibility.map((entry) => [
      ...leadingCells(view, entry),
      ...fields.flatMap((field) => cells(entry, field)),
    ]),
    note: say(
      'On the original rows: the share of rows in which the field was cut, and the share of its tokens that was lost.',
      'Auf den Originalzeilen: der Anteil der Zeilen, in denen das Feld gekürzt wurde, und der Anteil seiner Token, der verloren ging.',
    ),
  });
}
