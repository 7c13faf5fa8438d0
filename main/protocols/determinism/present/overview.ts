import { count, distinct, sum } from '../../../base/lists.ts';
import type { Block, Figure, Table, TableCell, Text } from '../../../document/blocks.ts';
import { absentFigure, countFigure, fractionFigure } from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import { coldWarmPairs } from '../summarize.ts';
import {
  countedGroups,
  isMeasured,
  queryOf,
  reproducibleFigure,
  verdictFigure,
  type Entry,
  type MeasuredEntry,
} from './entries.ts';
import { placeWords } from './words.ts';

export function headline(entries: readonly Entry[], locale: Locale): Text {
  const measured = entries.filter(isMeasured);
  const total = (field: 'reproducible' | 'of' | 'undecided'): number =>
    sum(measured.map(({ result }) => result[field]));
  const [only] = measured;
  if (!only || total('of') === 0)
    return locale.say('No group could be decided.', 'Keine Gruppe ließ sich entscheiden.');
  const open = locale.integer(total('undecided'));
  const end =
    total('undecided') === 0
      ? '.'
      : locale.say(`; undecided groups: ${open}.`, `; unentschiedene Gruppen: ${open}.`);
  if (measured.length === 1) {
    const figure = reproducibleFigure(only, locale);
    return locale.say(
      [`${only.label} was reproducible in `, figure, ` groups of repeated requests${end}`],
      [`${only.label} war in `, figure, ` Gruppen wiederholter Anfragen reproduzierbar${end}`],
    );
  }
  const decided = Map.groupBy(
    measured.filter(({ result }) => result.of > 0),
    ({ name }) => name,
  );
  const steady = count(decided.values(), (own) =>
    own.every(({ result }) => result.reproducible === result.of),
  );
  const query = {
    runs: distinct(measured.flatMap(({ column }) => column.runs)),
    subjects: [...decided.keys()],
  };
  const figure = fractionFigure(locale, steady, decided.size, query);
  return locale.say(
    [figure, ` models always gave the same reply to the same request${end}`],
    [figure, ` Modellen gaben auf dieselbe Anfrage stets dieselbe Antwort${end}`],
  );
}

export function modelTable(entries: readonly Entry[], locale: Locale): Table {
  const { say } = locale;
  const titles = [
    say('Reproducible groups', 'Reproduzierbare Gruppen'),
    say('Undecided', 'Unentschieden'),
    say('Replies first part at', 'Erste Abweichung bei'),
    say('Cold equals warm', 'Kalt gleich warm'),
    say('Controls that differ', 'Abweichende Kontrollen'),
  ];
  return {
    type: 'table',
    id: 'reproducible',
    caption: say(
      'Groups in which every pass gave the same reply',
      'Gruppen, in denen jeder Durchgang dieselbe Antwort ergab',
    ),
    columns: [
      { title: say('Model', 'Modell') },
      ...titles.map((title) => ({ title, align: 'right' as const })),
    ],
    rows: entries.map((entry) => [
      entry.label,
      reproducibleFigure(entry, locale),
      ...(isMeasured(entry) ? modelCells(entry, locale) : ['', '', '', '']),
    ]),
    note: say(
      'Controls sample with a new seed in each pass. They are meant to differ and are counted apart.',
      'Kontrollen ziehen in jedem Durchgang mit einem neuen Seed. Sie sollen abweichen und werden getrennt gezählt.',
    ),
  };
}

function modelCells(entry: MeasuredEntry, locale: Locale): TableCell[] {
  const { groups, undecided, coldEqualsWarm } = entry.result;
  const open = countedGroups(entry).filter((group) => group.verdict === 'undecided');
  const controls = groups.filter((group) => group.control);
  return [
    countFigure(locale, undecided, queryOf(entry, open)),
    partingFigure(entry, locale),
    coldEqualsWarm.of === 0
      ? absentFigure(locale.say('no pair of reproducible groups', 'kein Paar reproduzierbarer Gruppen'))
      : fractionFigure(
          locale,
          coldEqualsWarm.equal,
          coldEqualsWarm.of,
          queryOf(entry, coldWarmPairs(groups).flat()),
        ),
    verdictFigure(entry, controls, 'differs', locale),
  ];
}

function partingFigure(entry: MeasuredEntry, locale: Locale): Figure {
  const parting = entry.result.firstParting;
  if (!parting) return absentFigure(locale.say('no group differs', 'keine Gruppe weicht ab'));
  const query = { ...queryOf(entry, []), items: [parting.group], passes: parting.passes };
  return { figure: placeWords(parting.after, locale), value: parting.after + 1, query };
}

/** Says where "cold" and "warm" were not what the rig asked for, or cannot be known. */
export function startCaveats(entries: readonly Entry[], locale: Locale): Block[] {
  const affected = (field: 'wrongStart' | 'unknownStart'): string[] =>
    entries
      .filter(({ result }) => result?.groups.some((group) => group[field] > 0))
      .map(({ label }) => label);
  const [wrong, unknown] = [locale.list(affected('wrongStart')), locale.list(affected('unknownStart'))];
  const texts = [
    wrong &&
      locale.say(
        `Some passes of ${wrong} did not start cold or warm as planned, as happens after a resume or when another program uses the model. Such a pass alone never makes a group differ.`,
        `Einige Durchgänge von ${wrong} begannen nicht wie geplant kalt oder warm, etwa nach dem Fortsetzen oder weil ein anderes Programm das Modell nutzte. Ein solcher Durchgang allein lässt keine Gruppe als abweichend gelten.`,
      ),
    unknown &&
      locale.say(
        `The server of ${unknown} does not tell whether a request found the model loaded, so "cold" and "warm" are not confirmed.`,
        `Der Server von ${unknown} verrät nicht, ob das Modell bei einer Anfrage geladen war; „kalt“ und „warm“ sind daher nicht bestätigt.`,
      ),
  ];
  return texts.filter(Boolean).map((text) => ({ type: 'caveat', text }));
}

/** "Reproducible in every group" would otherwise hide that the reply depends on what was asked before. */
export function cacheCaveat(entries: readonly Entry[], locale: Locale): Block[] {
  const swayed = entries
    .filter(isMeasured)
    .filter(({ result }) => result.coldEqualsWarm.equal < result.coldEqualsWarm.of);
  if (swayed.length === 0) return [];
  const names = locale.list(swayed.map(({ label }) => label));
  const text = locale.say(
    `For ${names}, a request that repeats both cold and warm gave a different reply in each state. A first reply can therefore differ from later ones.`,
    `Bei ${names} ergab eine Anfrage, die kalt wie warm reproduzierbar ist, in beiden Zuständen verschiedene Antworten. Eine erste Antwort kann daher von späteren abweichen.`,
  );
  return [{ type: 'caveat', text }];
}

/** Controls that never differ show that nothing was sampled, so "reproducible" proves little there. */
export function seedCaveat(entries: readonly Entry[], locale: Locale): Block[] {
  const unmoved = entries
    .filter(isMeasured)
    .filter(({ result: { controls } }) => controls.of > 0 && controls.differing === 0);
  if (unmoved.length === 0) return [];
  const names = locale.list(unmoved.map(({ label }) => label));
  const text = locale.say(
    `The seeds had no effect on ${names}: no control differed. The server may ignore the seed or the temperature.`,
    `Die Seeds hatten keine Wirkung auf ${names}: Keine Kontrolle wich ab. Der Server ignoriert womöglich den Seed oder die Temperatur.`,
  );
  return [{ type: 'caveat', text }];
}
