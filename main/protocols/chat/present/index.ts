import { readText } from '../../../base/cell-values.ts';
import { isJsonObject } from '../../../base/json.ts';
import { at, distinct } from '../../../base/lists.ts';
import type { Prose, Rig } from '../../../base/rig.ts';
import type { Block } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import { shorten } from '../../../document/plain.ts';
import { settingsText } from '../../../subjects/chat/generation.ts';
import type { Presentation, ResultColumn } from '../../protocol.ts';
import { contrastsOf } from '../effects.ts';
import { judgeName } from '../judge.ts';
import type { ChatKind } from '../protocol.ts';
import { differingMembers } from '../setups.ts';
import type { ChatShapes } from '../shapes.ts';
import { effectBlocks, effectHeadlines, effectsIn } from './effects.ts';
import { agreementBlocks, judgeBlocks, judgesOf, limitsOfJudges } from './judges.ts';
import { qualityChart, speedTable, waitTable } from './speed.ts';

/** What a kind presents, with what all that ask language models share: setups, judges and speed. */
export function presentChat<T extends ChatShapes>(
  kind: Pick<ChatKind<T, never>, 'present' | 'quality' | 'tellsOfSetups'>,
  columns: readonly ResultColumn<T>[],
  prose: Prose<T>,
  locale: Locale,
): Presentation {
  const own = kind.present(columns, prose, locale);
  const { rig } = at(columns, 0);
  const [headline = own.headline, ...briefer] = kind.tellsOfSetups ? [] : effectHeadlines(columns, locale);
  const isLed = (id: string): boolean => own.lead.some((block) => 'id' in block && block.id === id);
  const speed = [
    ...speedTable(columns, locale),
    ...waitTable(columns, locale),
    ...qualityChart(
      columns,
      locale,
      ({ column, subject, variant }) => kind.quality?.(column.summary, subject, variant) ?? null,
    ),
  ];
  return {
    ...own,
    headline,
    briefer: briefer.length > 0 ? briefer : own.briefer,
    lead: [
      ...own.lead,
      ...(kind.tellsOfSetups ? [] : effectBlocks(columns, locale)),
      ...agreementBlocks(columns, locale),
    ],
    method: [own.method, ...methodAdditions(rig, locale)].join(' '),
    rules: [...own.rules, ...setupBlocks(rig, locale), ...judgeBlocks(rig, locale)],
    details: [...own.details, ...speed.filter((block) => !('id' in block && isLed(block.id)))],
    limitations: [...own.limitations, ...limitsOfSetups(columns, locale), ...limitsOfJudges(columns, locale)],
  };
}

function methodAdditions(rig: Rig<ChatShapes>, { say, list }: Locale): string[] {
  const { setups, concurrency } = rig.stimulus;
  const factors = list(setups?.[0]?.levels.map(([factor]) => factor) ?? []);
  const judges = list(distinct(judgesOf(rig).map(judgeName)));
  return [
    setups &&
      say(
        `All of it was done in ${setups.length} setups, which vary ${factors}.`,
        `Das alles geschah in ${setups.length} Aufbauten; variiert wurde ${factors}.`,
      ),
    judges && say(`A model judged answers: ${judges}.`, `Antworten beurteilte auch ein Modell: ${judges}.`),
    concurrency &&
      say(
        `Up to ${concurrency} requests were in flight at once (concurrency).`,
        `Bis zu ${concurrency} Anfragen liefen gleichzeitig (concurrency).`,
      ),
  ].filter((text) => typeof text === 'string' && text !== '') as string[];
}

/** Each level by what it changes against the first setup. */
function setupBlocks(rig: Rig<ChatShapes>, locale: Locale): Block[] {
  const { say } = locale;
  const { setups, concurrency } = rig.stimulus;
  const atOnce: Block[] = concurrency
    ? [
        {
          type: 'facts',
          items: [
            [
              say('Requests at once (concurrency)', 'Gleichzeitige Anfragen (concurrency)'),
              String(concurrency),
            ],
          ],
        },
      ]
    : [];
  if (!setups) return atOnce;
  const first = at(setups, 0);
  const changes = contrastsOf(setups).map(({ factor, level, pairs }): Block => {
    const { generation, ...others } =
      setups.find(({ variant }) => variant === at(pairs, 0)[0])?.stimulus ?? {};
    const lines = [
      ...(isJsonObject(generation)
        ? [settingsText(differingMembers(rig.stimulus.generation, generation))]
        : []),
      ...Object.entries(others).map(
        ([key, value]) => `${key}: ${shorten(readText(value) || 'null', LONGEST_CHANGE)}`,
      ),
    ];
    return {
      type: 'excerpt',
      label: [say('Instead, with ', 'Stattdessen, mit '), { code: `${factor}=${level}` }],
      text: lines.join('\n') || say('(the same requests)', '(dieselben Anfragen)'),
    };
  });
  const opening: Block = {
    type: 'paragraph',
    text: [
      say('The rules above are those of the first setup, ', 'Die Regeln oben gelten für den ersten Aufbau, '),
      { code: first.variant },
      '.',
    ],
  };
  return [
    ...atOnce,
    {
      type: 'section',
      id: 'setups',
      title: say('The setups', 'Die Aufbauten'),
      blocks: [opening, ...changes],
    },
  ];
}

const LONGEST_CHANGE = 1500;

function limitsOfSetups(columns: readonly ResultColumn<ChatShapes>[], { say }: Locale): string[] {
  return [
    effectsIn(columns).length > 1 &&
      say(
        'Each effect is an average over the levels of the other factors, and its interval is not widened for the number of comparisons.',
        'Jede Wirkung ist über die Stufen der übrigen Faktoren gemittelt; ihr Intervall ist nicht um die Zahl der Vergleiche verbreitert.',
      ),
    columns.some((column) => column.rig.stimulus.concurrency) &&
      say(
        'Requests in flight together can change each other’s replies, so a repeat may differ even at temperature 0.',
        'Gleichzeitige Anfragen können ihre Antworten gegenseitig verändern; eine Wiederholung kann daher auch bei Temperatur 0 abweichen.',
      ),
  ].filter((text) => text !== false);
}
