import { at } from '../../../base/lists.ts';
import type { Figure, Inline, Table, Text } from '../../../document/blocks.ts';
import { countFigure } from '../../../document/figures.ts';
import {
  differenceWords,
  rangeWords,
  verdictNote,
  verdictWords,
  whyUndecided,
} from '../../../estimates/present/claim-words.ts';
import type { Finding } from '../../../estimates/present/ranking.ts';
import { doesWords } from '../../../estimates/present/sentences.ts';
import type { EstimateView } from '../../../estimates/present/view.ts';
import type { Measure } from '../../../estimates/shapes.ts';
import { ORIGINAL } from '../../../base/cells.ts';
import { contrastsOf, effectsField, type FactorEffect } from '../effects.ts';
import type { ChatSummary, VariedSetup } from '../shapes.ts';

/** One change for one model, on each measure. */
type Change = { measure: Measure; effect: FactorEffect }[];

function changesIn(view: EstimateView): Change[] {
  const summary: ChatSummary = view.column.summary;
  return (summary.effects ?? []).map((_, index) =>
    view.claimed.map((measure) => ({ measure, effect: at(summary[effectsField(measure)] ?? [], index) })),
  );
}

const MOVES = {
  better: ['scores higher', 'schneidet # besser ab'],
  worse: ['scores lower', 'schneidet # schlechter ab'],
  betterHarm: ['does less harm', 'schadet # seltener'],
  worseHarm: ['does more harm', 'schadet # öfter'],
} as const;

const isHarm = ({ claims }: Measure): boolean => claims?.better === 'low';
const holds = ({ verdict, studyWide }: FactorEffect): boolean => verdict !== 'same' && studyWide === true;

/** The change that matters most: one that holds before one that does not, and of those one in harm first. */
export function effectFinding(
  view: EstimateView,
  setups: readonly VariedSetup[],
): (Finding & { isOfHarm: boolean }) | null {
  const { locale } = view;
  const { say, percent } = locale;
  const all = changesIn(view).flatMap((change) =>
    change.filter(({ effect }) => effect.means).map((one) => ({ ...one, change })),
  );
  const weight = ({ measure, effect }: Change[number]): number =>
    Math.abs(effect.difference ?? 0) +
    (holds(effect) ? 2 + 2 * Number(isHarm(measure)) : Number(isHarm(measure)) / 1000);
  const [top] = all.toSorted((a, b) => weight(b) - weight(a));
  if (!top) return null;
  const { subject, factor, level, against, reason, verdict, difference, interval } = top.effect;
  const pairs = contrastsOf(setups).find((one) => one.factor === factor && one.level === level)?.pairs ?? [];
  const moved = ({ measure, effect }: Change[number], isBrief: boolean): Inline[] => {
    const [own, other] = (effect.means ?? []).map((value, side): Figure => ({
      figure: percent(value),
      value,
      query: { ...view.query(['effects', 'means'], effect), variants: pairs.map((pair) => at(pair, side)) },
    }));
    const words = doesWords(locale, measure, isBrief);
    const { before, after } = words.isFraction ? doesWords(locale, measure, true) : words;
    const instead =
      own?.figure === other?.figure
        ? [say(' either way', ' so oder so')]
        : [say(' instead of ', ' statt '), other ?? ''];
    return [before, own ?? '', after, ...instead];
  };
  const others = top.change
    .filter(({ measure }) => measure !== top.measure)
    .flatMap((one) => [say(', and ', ' und '), ...moved(one, true)]);
  const isAverage = pairs.length > 1 || view.sources.length > 1;
  const setup = say(`with ${factor} “${level}”`, `mit ${factor} „${level}“`);
  const told = (isBrief: boolean, ...rest: Inline[]): Inline[] => [
    setup + (isBrief ? '' : say(` instead of “${against}”`, ` statt „${against}“`)),
    isAverage ? say(', on average, ', ', im Mittel: ') : say(', ', ': '),
    `${subject} `,
    ...moved(top, isBrief),
    ...rest,
  ];
  const wordings = [
    told(false, ...others),
    told(true, ...others),
    ...(isHarm(top.measure) || others.length === 0 ? [told(true)] : []),
  ];
  const common = { size: Math.abs(difference ?? 0), isOfHarm: isHarm(top.measure) };
  const sentence = ([first, ...rest]: Inline[], end: string): Inline[] => [
    (first as string).replace(/^./, (letter) => letter.toUpperCase()),
    ...rest,
    end,
  ];
  if (holds(top.effect)) {
    const [en, de] =
      MOVES[`${verdict === 'better' ? 'better' : 'worse'}${isHarm(top.measure) ? 'Harm' : ''}`];
    return {
      ...common,
      isDecided: true,
      wordings: [
        ...wordings.map((wording) => sentence(wording, '.')),
        sentence([say(`${setup}, ${subject} ${en}`, `${setup} ${de.replace('#', subject)}`)], '.'),
        [say('The setup makes a clear difference.', 'Der Aufbau macht einen belegten Unterschied.')],
      ],
    };
  }
  const isSame = all.every(({ effect }) => effect.verdict === 'same' && effect.studyWide);
  const opening = isSame
    ? say('No factor matters by more than the margin', 'Kein Faktor wirkt stärker als die Toleranz')
    : reason === 'superseded'
      ? say('As recorded', 'Wie aufgezeichnet')
      : reason === 'unfinished'
        ? say('Unfinished cells leave it open', 'Unfertige Zellen lassen es offen')
        : difference === 0
          ? say('No setup makes a clear difference', 'Kein Aufbau macht einen belegten Unterschied')
          : say('It may be chance', 'Es kann Zufall sein');
  const why = whyUndecided(locale, top.effect);
  const range = interval && rangeWords(locale, interval);
  return {
    ...common,
    isDecided: false,
    remark:
      why &&
      say(
        `For ${subject} ${setup}, the 95% interval of that change is ${range} points. It is undecided: ${why}.`,
        `Für ${subject} ${setup} reicht das 95-%-Intervall dieser Änderung von ${range} Punkten. Sie ist unentschieden: ${why}.`,
      ),
    wordings: [
      ...wordings.map((wording) => [`${opening}: `, ...wording, '.']),
      [say('No effect of a setup is established.', 'Keine Wirkung eines Aufbaus ist belegt.')],
    ],
  };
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
          say('Fixed / broken', 'Behoben / neu falsch'),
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
