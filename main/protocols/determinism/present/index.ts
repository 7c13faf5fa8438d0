import { at } from '../../../base/lists.ts';
import { jointRoster } from '../../../base/rig.ts';
import type { Block } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import type { Presentation } from '../../protocol.ts';
import { details, modelsChart } from './details.ts';
import { entriesOf, type Column, type Entry } from './entries.ts';
import { cacheCaveat, headline, modelTable, seedCaveat, startCaveats } from './overview.ts';
import { limitations, rules } from './rules.ts';
import { groupWords, placeWords } from './words.ts';

export function present(columns: readonly Column[], locale: Locale): Presentation {
  const { rig } = at(columns, 0);
  const entries = entriesOf(columns);
  return {
    headline: headline(entries, locale),
    briefer: [
      headline(
        entries.map((entry) => ({ ...entry, label: locale.say('The model', 'Das Modell') })),
        locale,
      ),
    ],
    lead: [modelTable(entries, locale), modelsChart(columns, locale)],
    method: locale.say(
      `Each model got each request ${rig.stimulus.passes} times. A group is one prompt under one setting and one start: cold (freshly loaded) or warm. It is reproducible if all its replies are the same, byte for byte.`,
      `Jedes Modell bekam jede Anfrage ${rig.stimulus.passes}-mal. Eine Gruppe ist ein Prompt mit einer Einstellung und einem Start: kalt (frisch geladen) oder warm. Sie ist reproduzierbar, wenn alle ihre Antworten Byte für Byte gleich sind.`,
    ),
    question: locale.say(
      'Does a model give the same reply when it is asked the same again?',
      'Gibt ein Modell dieselbe Antwort, wenn es dasselbe noch einmal gefragt wird?',
    ),
    rules: rules({ ...rig, roster: jointRoster(columns.map((column) => column.rig)) }, locale),
    overview: [
      ...cacheCaveat(entries, locale),
      ...seedCaveat(entries, locale),
      ...startCaveats(entries, locale),
    ],
    details: details(columns, locale),
    examples: entries.flatMap((entry) => firstParting(entry, locale)),
    limitations: limitations(rig.stimulus, locale),
  };
}

function firstParting({ label, result }: Entry, locale: Locale): Block[] {
  const parting = result?.firstParting;
  const group = result?.groups.find(({ id }) => id === parting?.group);
  if (!parting || !group) return [];
  const [one, other] = parting.passes;
  const place = placeWords(parting.after, locale);
  const inReasoning = parting.part === 'thinking' ? locale.say(' of the reasoning', ' des Denktexts') : '';
  const sentence = locale.say(
    `passes ${one} and ${other} part at ${place}${inReasoning} (excerpt)`,
    `Die Durchgänge ${one} und ${other} trennen sich bei ${place}${inReasoning} (Ausschnitt)`,
  );
  return [
    {
      type: 'diff',
      label: `${label}, ${groupWords(group, locale)}: ${sentence}`,
      before: parting.shared + parting.one,
      after: parting.shared + parting.other,
    },
  ];
}
