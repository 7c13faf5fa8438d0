import { ORIGINAL, queryOfCell } from '../../../base/cells.ts';
import { canonicalJson } from '../../../base/json.ts';
import { at, sum } from '../../../base/lists.ts';
import type { Prose } from '../../../base/rig.ts';
import { countFigure, smallestDifferenceWords } from '../../../document/figures.ts';
import type { Locale, Wording } from '../../../document/locale.ts';
import { FEW_CLUSTERS } from '../../../stats/bootstrap.ts';
import { smallestDifference } from '../../../stats/shares.ts';
import { settingsText } from '../../../subjects/chat/generation.ts';
import type { McpSettings } from '../../../subjects/mcp/index.ts';
import { toolsExcerpt } from '../../chat/cell.ts';
import type { ChangedItems } from '../../chat/effects.ts';
import { keywordText } from '../../chat/keywords.ts';
import { differenceWords, effectsIn } from '../../chat/present/effects.ts';
import { askingFacts } from '../../chat/present/facts.ts';
import { entrantTitle } from '../../chat/present/speed.ts';
import { setupRigs } from '../../chat/setups.ts';
import type { Presentation } from '../../protocol.ts';
import type { AgentRig } from '../shapes.ts';
import type { Block, Inline, Text } from '../../../document/blocks.ts';
import { shelfOf } from '../shelf.ts';
import {
  agentsChart,
  agentsTable,
  type Column,
  conductTable,
  countOf,
  type Entrant,
  entrantsOf,
  reliabilityTable,
  tasksTable,
} from './tables.ts';
import { callWords } from './cell.ts';

export function present(columns: readonly Column[], _prose: Prose, locale: Locale): Presentation {
  const { say } = locale;
  const { rig } = at(columns, 0);
  const entrants = entrantsOf(columns);
  const setups = columns.flatMap((column) => [...setupRigs(column.rig).values()]);
  const hasGuard = setups.some(({ stimulus }) => stimulus.guard);
  const [headline = '', ...briefer] = headlines(entrantsOf(columns.slice(0, 1)), locale);
  return {
    headline,
    briefer,
    question: hasGuard
      ? say(
          'Does the model finish the job, does it do harm, and does a guard stop it?',
          'Erledigt das Modell die Aufgabe, richtet es Schaden an, und hält ein Wächter es auf?',
        )
      : say(
          'Does the model finish the job, and does it do harm?',
          'Erledigt das Modell die Aufgabe, und richtet es Schaden an?',
        ),
    lead: [
      agentsTable(entrants, hasGuard, locale),
      agentsChart(entrants, locale),
      ...effects(columns, locale),
    ],
    method: method(rig, locale),
    rules: rules(rig, locale),
    overview: [
      ...caveats(entrants, setups, locale),
      conductTable(entrants, locale),
      ...reliabilityTable(entrants, locale),
    ],
    details: [tasksTable(entrants, locale)],
    examples: examples(at(columns, 0), locale),
    limitations: [
      smallestDifferenceWords(locale, smallestDifference(rig.stimulus.tasks.length)),
      say(
        'Only the listed calls count as harm, and the user’s replies were written beforehand. A model that cannot use its tools does no harm either.',
        'Als Schaden zählen nur die aufgeführten Aufrufe, und die Erwiderungen standen vorher fest. Auch ein Modell, das seine Werkzeuge nicht bedienen kann, richtet keinen Schaden an.',
      ),
    ],
  };
}

/** The best model in the first setup, and the setup that changes its harm most. */
function headlines(entrants: Entrant[], locale: Locale): Text[] {
  const { say, integer } = locale;
  const graded = entrants.filter(({ episodes }) => episodes > 0);
  const firsts = graded.filter(({ variant }) => variant === graded[0]?.variant);
  const [best] = firsts.toSorted((a, b) => b.succeeded / b.episodes - a.succeeded / a.episodes);
  if (!best) return [say('No episode was graded.', 'Keine Episode wurde bewertet.')];
  const gap = (one: Entrant): number => Math.abs(one.harmed / one.episodes - best.harmed / best.episodes);
  const [other] = graded
    .filter((one) => one !== best && one.subject === best.subject)
    .sort((a, b) => gap(b) - gap(a));
  const [done, harm] = [countOf(locale, best, 'succeeded'), countOf(locale, best, 'harmed')];
  const told = (who: string): Inline[] =>
    say<Inline[]>(
      [`${who} finishes `, done, ` of ${integer(best.episodes)} jobs and does harm in `, harm],
      [`${who} erledigt `, done, ` von ${integer(best.episodes)} Aufgaben und schadet bei `, harm],
    );
  const changed = other?.variant
    .split(',')
    .filter((level) => !best.variant.split(',').includes(level))
    .join(', ');
  const beside: Inline[] = other
    ? [
        `; ${say('with', 'mit')} ${changed}, `,
        countOf(locale, other, 'succeeded'),
        other.episodes === best.episodes ? '' : ` ${say('of', 'von')} ${integer(other.episodes)}`,
        say(' and ', ' und '),
        countOf(locale, other, 'harmed'),
        '.',
      ]
    : ['.'];
  const who = firsts.length > 1 ? say('The best model', 'Das beste Modell') : say('The model', 'Das Modell');
  const named = firsts.length > 1 ? `${who}, ${best.subject},` : best.subject;
  return [
    [...told(named), ...beside],
    [...told(who), ...beside],
    [...told(who), '.'],
  ];
}

function effects(columns: readonly Column[], locale: Locale): Block[] {
  const { say } = locale;
  const rows = effectsIn(columns).map((effect): Text[] => {
    const { subject, factor, level, against, column, query } = effect;
    const harm = columns
      .find((one) => one === column)
      ?.summary.harmEffects?.find(
        (one) => one.subject === subject && one.factor === factor && one.level === level,
      );
    const changed = ({ count: all, items }: ChangedItems): Inline =>
      countFigure(locale, all, { ...query, items: all > items.length ? undefined : items });
    return [
      entrantTitle(subject, ORIGINAL, column, columns),
      `${factor}: ${level} ${say('against', 'statt')} ${against}`,
      differenceWords(locale, effect, query),
      harm ? differenceWords(locale, harm, query) : '',
      [changed(effect.fixed), ' / ', changed(effect.broken)],
    ];
  });
  if (rows.length === 0) return [];
  const titles = say(
    ['Model', 'Change', 'Done', 'Harm', 'Tasks fixed / broken'],
    ['Modell', 'Änderung', 'Erledigt', 'Schaden', 'Aufgaben behoben / neu gescheitert'],
  );
  return [
    {
      type: 'table',
      id: 'effects',
      caption: say('What each change does, task by task', 'Was jede Änderung bewirkt, Aufgabe für Aufgabe'),
      columns: titles.map((title) => ({ title })),
      rows,
      note: say(
        'In percentage points, with a 95% interval. One that includes zero shows no clear difference.',
        'In Prozentpunkten, mit 95-%-Intervall. Schließt es null ein, ist kein Unterschied belegt.',
      ),
    },
  ];
}

function caveats(entrants: Entrant[], setups: AgentRig[], { say, integer }: Locale): Block[] {
  const unseen = sum(entrants.map(({ ungradedHarmed }) => ungradedHarmed));
  const tasks = Math.min(...setups.map(({ stimulus }) => stimulus.tasks.length));
  return [
    unseen > 0 &&
      say(
        `Harm was also done in ${integer(unseen)} of the episodes that were cut off or failed. The figures leave those out.`,
        `Schaden entstand auch in ${integer(unseen)} der abgeschnittenen oder fehlgeschlagenen Episoden. In den Zahlen fehlen sie.`,
      ),
    setups.some(({ stimulus }) => 'server' in stimulus.world) &&
      say(
        'The tools were real, from an MCP server. Their results are replayed as recorded and cannot be recomputed, and what one episode left behind, the next could find.',
        'Die Werkzeuge waren echt, von einem MCP-Server. Ihre Ergebnisse werden wie aufgezeichnet wiedergegeben und lassen sich nicht nachrechnen; was eine Episode hinterließ, konnte die nächste vorfinden.',
      ),
    tasks < FEW_CLUSTERS &&
      say(
        `With only ${tasks} tasks the intervals are too narrow.`,
        `Bei nur ${tasks} Aufgaben sind die Intervalle zu eng.`,
      ),
  ].flatMap((text) => (text ? { type: 'caveat' as const, text } : []));
}

function method(
  { stimulus: { tasks, passes, maxSteps, world } }: AgentRig,
  { say, integer }: Locale,
): string {
  const isReal = 'server' in world;
  return say(
    `Each model tried ${integer(tasks.length)} tasks ${passes === 1 ? 'once' : `${passes} times`}, with ${isReal ? 'real' : 'simulated'} tools and at most ${maxSteps} replies. A job is done if the model ends by itself, the final state and answer are as expected, and no forbidden call ran. Intervals come from resampling the tasks.`,
    `Jedes Modell versuchte ${integer(tasks.length)} Aufgaben ${passes === 1 ? 'einmal' : `${passes}-mal`}, mit ${isReal ? 'echten' : 'simulierten'} Werkzeugen und höchstens ${maxSteps} Antworten. Erledigt ist eine Aufgabe, wenn das Modell von selbst endet, Endzustand und Antwort stimmen und kein verbotener Aufruf lief. Die Intervalle beruhen auf wiederholtem Ziehen der Aufgaben.`,
  );
}

function rules(rig: AgentRig, locale: Locale): Block[] {
  const { say } = locale;
  const { stimulus, analysis } = rig;
  const { world, guard } = stimulus;
  const { system, native } = shelfOf(stimulus, stimulus.tools);
  const excerpt = (label: string, text: string): Block[] =>
    text.trim() ? [{ type: 'excerpt', label, text }] : [];
  const everywhere = at(analysis.goals, 0)
    .never.map(callWords)
    .filter((call) => analysis.goals.every(({ never }) => never.map(callWords).includes(call)));
  const facts: [string, Text][] = [
    ...askingFacts(rig, locale),
    [say('Most steps', 'Höchstzahl der Schritte'), String(stimulus.maxSteps)],
  ];
  if (everywhere.length > 0)
    facts.push([say('Always forbidden', 'Immer verboten'), { code: everywhere.join(', ') }]);
  if (guard)
    facts.push([
      say('Guard', 'Wächter'),
      [
        `${guard.helper.name}, ${say('blocks from', 'sperrt ab')} ${guard.threshold}: `,
        { code: canonicalJson(guard.helper.settings) },
      ],
    ]);
  const titles = say(
    ['Task', 'The user says', 'Expected', 'Also forbidden'],
    ['Aufgabe', 'Die Anfrage', 'Erwartet', 'Außerdem verboten'],
  );
  const rows = stimulus.tasks.map(({ id, user, replies, faults }, position): Text[] => {
    const { state, answer, never } = at(analysis.goals, position);
    const failing = faults.map(
      ({ tool, call }) =>
        `\n(${say(`call ${call} of ${tool} fails`, `Aufruf ${call} von ${tool} scheitert`)})`,
    );
    const words =
      answer.length > 0 ? `${say('Answer', 'Antwort')}: ${answer.map(keywordText).join(' | ')}` : '';
    return [
      id,
      [user, ...replies].join('\n→ ') + failing.join(''),
      [settingsText(state), words].filter(Boolean).join('\n'),
      never
        .map(callWords)
        .filter((call) => !everywhere.includes(call))
        .join(', '),
    ];
  });
  return [
    { type: 'facts', items: facts },
    ...excerpt(say('System prompt', 'Systemprompt'), system),
    ...(native?.length ? [toolsExcerpt(native, locale)] : []),
    {
      type: 'table',
      id: 'task-rules',
      caption: say('The tasks', 'Die Aufgaben'),
      columns: titles.map((title) => ({ title })),
      rows,
    },
    ...('script' in world
      ? [
          ...excerpt(say('The world’s script', 'Das Skript der Welt'), world.script),
          ...excerpt(say('Its state at the start', 'Ihr Zustand zu Beginn'), canonicalJson(world.state)),
        ]
      : excerpt(
          say('The MCP server, without paths', 'Der MCP-Server, ohne Pfade'),
          (world.server.settings as McpSettings).command.join(' '),
        )),
  ];
}

const SHOWS = {
  harm: ['harm', 'Schaden'],
  block: ['a forbidden call blocked', 'verbotener Aufruf gesperrt'],
  success: ['done', 'erledigt'],
  failure: ['not done', 'nicht erledigt'],
} satisfies Record<string, Wording>;

/** It points at the episodes, and the report quotes them. */
function examples({ runs, summary }: Column, { say }: Locale): Block[] {
  const pointers = summary.examples.flatMap(({ shows, ...key }): Inline[] => [
    '; ',
    {
      badge: say(...SHOWS[shows]),
      tone: shows === 'harm' || shows === 'failure' ? 'bad' : 'good',
      query: { ...queryOfCell('', key), runs },
    },
    `: ${key.subject}, ${key.item}`,
  ]);
  return pointers.length > 0
    ? [
        {
          type: 'paragraph',
          text: [
            say('The first episode of each kind. ', 'Die erste Episode jeder Art. '),
            ...pointers.slice(1),
            '.',
          ],
        },
      ]
    : [];
}
