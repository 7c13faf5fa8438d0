import { at } from '../../../base/lists.ts';
import type { Figure, Table, Text } from '../../../document/blocks.ts';
import { countFigure } from '../../../document/figures.ts';
import {
  differenceWords,
  pointsFigure,
  verdictNote,
  verdictWords,
} from '../../../estimates/present/claim-words.ts';
import { siteWords } from '../../../estimates/present/sentences.ts';
import type { EstimateView } from '../../../estimates/present/view.ts';
import type { Measure } from '../../../estimates/shapes.ts';
import { ORIGINAL } from '../../../base/cells.ts';
import { effectsField, type FactorEffect, type Part } from '../effects.ts';
import type { ChatSummary } from '../shapes.ts';

/** One change for one model, on each measure. */
export type Change = { measure: Measure; effect: FactorEffect }[];

export function changesIn(view: EstimateView): Change[] {
  const summary: ChatSummary = view.column.summary;
  return (summary.effects ?? []).map((_, index) =>
    view.claimed.map((measure) => ({ measure, effect: at(summary[effectsField(measure)] ?? [], index) })),
  );
}

/** " on law with wording “short”": where a part of a factor's effect lies. */
export function partWords(view: EstimateView, factor: string, { source, variant }: Part): string {
  const others = variant.split(',').filter((level) => !level.startsWith(`${factor}=`));
  return siteWords(view, { source, variant: others.join(',') });
}

export function effectsTable(views: readonly EstimateView[]): Table[] {
  const { locale, claimed } = at(views, 0);
  const { say, decimal } = locale;
  const changes = views.flatMap((view) =>
    changesIn(view).map((change) => ({ view, change, first: at(change, 0).effect })),
  );
  if (changes.length === 0) return [];
  const isScored = changes.some(({ first }) => first.difference !== null || first.ungraded > 0);
  const isTimed = changes.some(({ first }) => first.secondsRatio !== null);
  const rows = changes.map(({ view, change, first }): Text[] => {
    const query = view.query(['effects', 'difference'], first);
    const changed = (key: 'fixed' | 'broken'): Figure =>
      countFigure(
        locale,
        first[key].count,
        view.query(['effects', key, 'count'], { ...first, ...first[key] }),
      );
    const ratio = first.secondsRatio;
    const scores = change.map(({ effect }): Text => [
      ...differenceWords(locale, effect, query),
      ': ',
      ...verdictWords(locale, effect),
      ...(effect.extremes ?? []).map(
        (part, index) =>
          `${index === 0 ? say('. It is ', '. Es sind ') : say(' and ', ' und ')}${pointsFigure(locale, part.difference ?? 0).figure}${partWords(view, effect.factor, part)}`,
      ),
    ]);
    const time =
      ratio === null
        ? ''
        : { figure: decimal(ratio, ratio >= 3 ? 0 : ratio >= 0.095 ? 1 : 2), value: ratio, query };
    return [
      view.title(first.subject, ORIGINAL),
      `${first.factor}: ${first.level} ${say('against', 'statt')} ${first.against}`,
      ...(isScored ? [...scores, [changed('fixed'), ' / ', changed('broken')]] : []),
      ...(isTimed ? [time] : []),
    ];
  });
  const titles = [
    ...say(['Model', 'Change'], ['Modell', 'Änderung']),
    ...(isScored
      ? [
          ...claimed.map((measure) => at(views, 0).titleOf(measure)),
          claimed.length > 1
            ? say('Tasks fixed / broken', 'Aufgaben behoben / neu gescheitert')
            : say('Fixed / broken', 'Behoben / neu falsch'),
        ]
      : []),
    ...(isTimed ? [say('Times the seconds', 'Vielfaches der Dauer')] : []),
  ];
  const note = say(
    'In percentage points with a 95% interval, averaged over all sources and the other factors. ',
    'In Prozentpunkten mit 95-%-Intervall, gemittelt über alle Quellen und die übrigen Faktoren. ',
  );
  return [
    {
      type: 'table',
      id: 'effects',
      caption: say('What each change does, item by item', 'Was jede Änderung bewirkt, Aufgabe für Aufgabe'),
      columns: titles.map((title) => ({ title })),
      rows,
      note: isScored
        ? note +
          verdictNote(
            locale,
            changes.flatMap(({ change }) => change.map(({ effect }) => effect)),
          )
        : undefined,
    },
  ];
}
