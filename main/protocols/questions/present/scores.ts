import { at, distinct } from '../../../base/lists.ts';
import type { Table } from '../../../document/blocks.ts';
import { sentences } from '../../../document/build.ts';
import { heated, notMeasured, tableOf } from '../../../document/figures.ts';
import { Cited } from '../../../estimates/present/cited.ts';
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
  const counted = (key: string, title: string): Field => [
    title,
    (view, place) => view.count('scores', place, key),
  ];
  const note = sentences(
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
  );
  const caption = say('Right answers per model', 'Richtige Antworten je Modell');
  return pivot(views, { id: 'scores', caption, note }, [
    [say('Right', 'Richtig'), (view, place) => heated(view.figure('passed', place))],
    isOneSource && [say('Answers', 'Antworten'), (view, place) => view.fraction('passed', place)],
    isOneSource && counted('wrong', say('Wrong', 'Falsch')),
    (isOneSource || isUnreadable) && counted('unreadable', say('Unreadable', 'Nicht lesbar')),
    isCut && counted('truncated', say('Cut off', 'Abgeschnitten')),
    (isCut || isFailed) && counted('ungraded', say('Not graded', 'Unbewertet')),
  ]);
}

export function checksTable(views: readonly EstimateView[]): Table[] {
  const { locale } = at(views, 0);
  const { say } = locale;
  const names = distinct(views.flatMap(scoresIn).flatMap(({ checks }) => Object.keys(checks)));
  if (names.length < 2) return [];
  const rows = views.flatMap((view) =>
    new Cited(view, view.column.summary as Summary)
      .entries('scores', 'subject', 'variant', 'source')
      .map((score) => [
        view.title(score.value.subject, score.value.variant),
        view.sourceTitle(score.value.source),
        ...names.map((name) =>
          Object.hasOwn(score.value.checks, name)
            ? heated(score.field('checks').field(name).fraction('passed', 'of'))
            : notMeasured(locale),
        ),
      ]),
  );
  const titles = [say('Model', 'Modell'), say('Source', 'Quelle'), ...names];
  return [tableOf('checks', say('Each check by itself', 'Jede Prüfung für sich'), titles, rows)];
}
