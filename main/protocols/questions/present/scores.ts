import { at, distinct } from '../../../base/lists.ts';
import type { Table } from '../../../document/blocks.ts';
import { fractionFigure, heated, notMeasured } from '../../../document/figures.ts';
import { type Field, pivot, sourcesIn } from '../../../estimates/present/tables.ts';
import type { EstimateView } from '../../../estimates/present/view.ts';
import type { Score, Summary } from '../shapes.ts';

function scoresIn({ column }: EstimateView): Score[] {
  return (column.summary as Summary).scores;
}

export function scoresTable(views: readonly EstimateView[]): Table {
  const { say } = at(views, 0).locale;
  const isOneSource = sourcesIn(views).length === 1;
  const any = (holds: (score: Score) => unknown): boolean => views.some((view) => scoresIn(view).some(holds));
  const [isUnreadable, isCut] = [any(({ unreadable }) => unreadable), any(({ truncated }) => truncated)];
  const isFailed = any(({ ungraded, truncated = 0 }) => ungraded > truncated);
  const counted = (key: string, title: string, isShown: boolean): Field[] =>
    isShown ? [[title, (view, place) => view.count('scores', place, key)]] : [];
  const notes = [
    say('In brackets: the 95% interval.', 'In Klammern: das 95-%-Intervall.'),
    isUnreadable &&
      say(
        'Unreadable: the answer held nothing to compare, and does not count as right.',
        'Nicht lesbar: Die Antwort enthielt nichts Vergleichbares und zählt nicht als richtig.',
      ),
    isCut &&
      say(
        'Cut off: the answer ran out of tokens, and does not count as right.',
        'Abgeschnitten: Der Antwort gingen die Token aus; sie zählt nicht als richtig.',
      ),
    isFailed &&
      say(
        'Not graded: cut off, failed or missing. Failed and missing cells are left out of the share.',
        'Unbewertet: abgeschnitten, fehlgeschlagen oder nicht gemessen. Die letzten beiden sind im Anteil nicht enthalten.',
      ),
  ];
  const caption = say('Right answers per model', 'Richtige Antworten je Modell');
  return pivot(views, { id: 'scores', caption, note: notes.filter(Boolean).join(' ') }, [
    [say('Right', 'Richtig'), (view, place) => heated(view.figure('passed', place))],
    ...(isOneSource
      ? [[say('Answers', 'Antworten'), (view, place) => view.fraction('passed', place)] as Field]
      : []),
    ...counted('wrong', say('Wrong', 'Falsch'), isOneSource),
    ...counted('unreadable', say('Unreadable', 'Nicht lesbar'), isOneSource || isUnreadable),
    ...counted('truncated', say('Cut off', 'Abgeschnitten'), isCut),
    ...counted('ungraded', say('Not graded', 'Unbewertet'), isCut || isFailed),
  ]);
}

export function checksTable(views: readonly EstimateView[]): Table[] {
  const { locale } = at(views, 0);
  const { say } = locale;
  const names = distinct(views.flatMap(scoresIn).flatMap(({ checks }) => Object.keys(checks)));
  if (names.length < 2) return [];
  return [
    {
      type: 'table',
      id: 'checks',
      caption: say('Each check by itself', 'Jede Prüfung für sich'),
      columns: [say('Model', 'Modell'), say('Source', 'Quelle'), ...names].map((title, index) => ({
        title,
        align: index < 2 ? 'left' : 'right',
      })),
      rows: views.flatMap((view) =>
        scoresIn(view).map((score) => [
          view.title(score.subject, score.variant),
          view.sourceTitle(score.source),
          ...names.map((name) => {
            const tally = Object.hasOwn(score.checks, name) ? score.checks[name] : undefined;
            if (!tally) return notMeasured(locale);
            const { query, path } = view.count('scores', score, 'checks', name, 'passed');
            return heated({ ...fractionFigure(locale, tally.passed, tally.of, query), path: `${path} | of` });
          }),
        ]),
      ),
    },
  ];
}
