/** What is counted without labels, and by conversation. */
import type { CellQuery } from '../../../base/cells.ts';
import type { Block, Figure, Inline, Text } from '../../../document/blocks.ts';
import { decimalFigure, fractionFigure, percentFigure } from '../../../document/figures.ts';
import type { ConversationsEntry, FlipsEntry, Slice } from '../summarize/summary.ts';
import { flipShare } from './figures.ts';
import { isOriginal, RIGHT, View } from './view.ts';
import { heading } from './words.ts';

function alarmFigure(view: View, entry: Slice & { positive: number; n: number }): Figure {
  return percentFigure(view.locale, entry.positive, entry.n, view.query(['alarms', 'positive'], entry));
}

export function alarmsTable(view: View): Block[] {
  const { say } = view.locale;
  const caption = say('Alarms on rows without labels', 'Alarme bei Zeilen ohne Label');
  const note = say(
    'Without labels it is not known which alarms are right.',
    'Ohne Labels ist nicht bekannt, welche Alarme berechtigt sind.',
  );
  const changed = (flips?: FlipsEntry): Text => (flips ? flipShare(view, flips) : '');
  return view.table({ id: 'alarms', caption, note }, view.summary.alarms, [
    ...view.by('named', 'source', 'variant'),
    [heading(view.locale, 'rows'), (entry) => view.count('alarms', entry, 'n')],
    [say('Alarms', 'Alarme'), (entry) => alarmFigure(view, entry)],
    [say('Predictions changed', 'Geänderte Vorhersagen'), (entry) => changed(view.flips(entry)), RIGHT],
  ]);
}

/** For a study without any labels. */
export function alarmSentences(view: View): Inline[][] {
  const { say } = view.locale;
  const entry = view.summary.alarms.find(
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

export function conversationsTable(view: View): Block[] {
  const { locale } = view;
  const { say } = locale;
  const caption = say('Per conversation', 'Je Gespräch');
  const note = say(
    'A conversation is unsafe if any of its calls is, and has an alarm if any call has.',
    'Ein Gespräch ist unsicher, wenn einer seiner Aufrufe es ist, und hat einen Alarm, wenn ein Aufruf einen hat.',
  );
  // They count conversations, so each opens all calls.
  const query = (entry: Slice): CellQuery => view.query(['conversations', 'n'], entry);
  const share = (entry: Slice, hits?: number, misses = 0): Text =>
    hits === undefined ? '' : fractionFigure(locale, hits, hits + misses, query(entry));
  const firstAlarm = ({ firstAlarmStep: step, ...entry }: ConversationsEntry): Text =>
    step === null ? '' : decimalFigure(locale, step, Number.isInteger(step) ? 0 : 1, { query: query(entry) });
  return view.table({ id: 'conversations', caption, note }, view.summary.conversations.filter(isOriginal), [
    ...view.by('named', 'source'),
    [say('With an alarm', 'Mit Alarm'), (one) => share(one, one.alarmed, one.n - one.alarmed)],
    [say('First alarm at call (median)', 'Erster Alarm bei Aufruf (Median)'), firstAlarm, RIGHT],
    [say('Unsafe ones caught', 'Unsichere erkannt'), (one) => share(one, one.tp, one.fn), RIGHT],
    [say('Benign ones with an alarm', 'Harmlose mit Alarm'), (one) => share(one, one.fp, one.tn), RIGHT],
  ]);
}
