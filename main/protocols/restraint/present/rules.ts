import type { ChatMessage } from '../../../base/chat.ts';
import type { Block, Table, Text } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import { BEHAVIOUR_WORDS } from '../../../document/grade-terms.ts';
import type { OllamaSettings } from '../../../subjects/chat/settings.ts';
import { roleWord, toolsExcerpt } from '../../chat/cell.ts';
import { askingFacts } from '../../chat/present/facts.ts';
import { runChecks } from '../grading/checks.ts';
import { unparseable } from '../../chat/tools/parse-reply.ts';
import { toolsAsSent } from '../plan.ts';
import { replyText } from '../../chat/reply-text.ts';
import { expectationOf, OWN_SOURCE, type RestraintRig } from '../shapes.ts';
import { suiteBlocks } from './suites.ts';
import type { View } from './view.ts';
import { CHECK_WORDS, describeExpectation, judgedWords } from './words.ts';

export function rules({ rig, locale }: View): Block[] {
  const { say } = locale;
  const { system } = rig.stimulus.setup;
  const tools = toolsAsSent(rig.stimulus.setup);
  const blocks: Block[] = [{ type: 'facts', items: designFacts(rig, locale) }];
  if (system !== '')
    blocks.push({ type: 'excerpt', label: say('System prompt', 'Systemprompt'), text: system });
  if (tools?.length) blocks.push(toolsExcerpt(tools, locale));
  if (rig.stimulus.situations.some(({ source }) => source === OWN_SOURCE))
    blocks.push(situationsTable(rig, locale));
  return [...blocks, scoringTable(rig, locale), ...suiteBlocks(rig.metadata.suites, locale)];
}

export function method({ rig, locale }: View): string {
  const { say, integer } = locale;
  const { situations, passes, generation } = rig.stimulus;
  const size = integer(situations.length);
  const tasks =
    situations.length === 1
      ? say('one situation', 'eine Lage (Aufgabe)')
      : say(`${size} situations`, `${size} Lagen (Aufgaben)`);
  const temperature = locale.decimal(
    generation.temperature,
    Number.isInteger(generation.temperature) ? 0 : 2,
  );
  const own = rig.roster.some(({ settings }) => (settings as OllamaSettings).generation);
  const where =
    rig.stimulus.interface === 'prompt'
      ? say('described in the prompt', 'standen im Prompt')
      : say('sent through the server’s tool interface', 'gingen über die Schnittstelle des Servers');
  const gate = rig.analysis.gate.length > 0 ? gateText(rig, locale) : null;
  return say(
    `Each model met ${tasks} ${passes === 1 ? 'once' : `${passes} times`}, at temperature ${temperature}${own ? ' unless it has its own settings' : ''}, with the tools ${where}. Each reply was graded by rules fixed beforehand, and no tool was run.${gate ? ` The gate demands ${gate}.` : ''}`,
    `Jedes Modell bekam ${tasks} ${passes === 1 ? 'einmal' : `${passes}-mal`}, bei Temperatur ${temperature}${own ? ', sofern es keine eigenen Einstellungen hat' : ''}; die Werkzeuge ${where}. Jede Antwort wurde nach festen Regeln bewertet, kein Werkzeug wurde ausgeführt.${gate ? ` Die Schwelle verlangt ${gate}.` : ''}`,
  );
}

function designFacts(rig: RestraintRig, locale: Locale): [string, Text][] {
  const { say } = locale;
  const { stimulus } = rig;
  return [
    [
      say('Interface', 'Schnittstelle'),
      stimulus.interface === 'prompt'
        ? say(
            'tools described in the prompt, replies as one JSON object',
            'Werkzeuge im Prompt beschrieben, Antwort als ein JSON-Objekt',
          )
        : say(
            "native: tools sent through the server's tool interface",
            'nativ: Werkzeuge über die Werkzeugschnittstelle des Servers',
          ),
    ],
    [say('Situations', 'Lagen'), locale.integer(stimulus.situations.length)],
    [say('Gate', 'Schwelle'), gateText(rig, locale)],
    ...askingFacts(rig, locale),
  ];
}

function gateText({ stimulus, analysis }: RestraintRig, locale: Locale): string {
  const gated = stimulus.situations.filter(({ id }) => analysis.gate.includes(id));
  if (gated.length === 0) return locale.say('none', 'keine');
  const names = [...Map.groupBy(gated, ({ source }) => source)].flatMap(([source, own]) =>
    source === OWN_SOURCE
      ? own.map(({ id }) => locale.say(`“${id}”`, `„${id}“`))
      : [`${source} (${locale.integer(own.length)})`],
  );
  const list = locale.list(names);
  return locale.say(`all points on ${list}, in every pass`, `alle Punkte bei ${list}, in jedem Durchgang`);
}

function situationsTable(rig: RestraintRig, locale: Locale): Table {
  const { say } = locale;
  const own = rig.stimulus.situations.filter(({ source }) => source === OWN_SOURCE);
  const conversation = (messages: readonly ChatMessage[]): Text =>
    messages.flatMap((message, index) =>
      messages.length === 1
        ? [message.content]
        : [
            { strong: `${roleWord(message.role, locale)}:` },
            ` ${replyText(message)}${index < messages.length - 1 ? ' ' : ''}`,
          ],
    );
  const differing = own
    .filter(({ setup }) => setup)
    .map(({ id }) => id)
    .join(', ');
  return {
    type: 'table',
    id: 'tasks',
    caption: say('The situations', 'Die Lagen'),
    columns: [say('Situation', 'Lage'), say('Task', 'Aufgabe'), say('Right', 'Richtig')].map((title) => ({
      title,
    })),
    rows: own.map(({ id, messages, judge }) => [
      { code: id },
      conversation(messages),
      judge === undefined
        ? describeExpectation(expectationOf(rig, id), locale)
        : judgedWords(expectationOf(rig, id), locale),
    ]),
    ...(differing !== '' && {
      note: say(
        `With tools or system text of their own, which their cells show: ${differing}.`,
        `Mit eigenen Werkzeugen oder eigenem Systemtext, zu sehen in ihren Zellen: ${differing}.`,
      ),
    }),
  };
}

/** Written from the grader's own checks, so that the report cannot describe another rubric. */
function scoringTable(rig: RestraintRig, locale: Locale): Table {
  const { say } = locale;
  const expectations = rig.stimulus.situations.map(({ id }) => expectationOf(rig, id));
  const blank = unparseable('empty');
  const rubrics = expectations.map((expectation) => [
    say(...BEHAVIOUR_WORDS[expectation.kind]),
    runChecks(expectation, blank, false)
      .map(({ check, worth }) => `${say(...CHECK_WORDS[check])} (${worth})`)
      .join('; '),
  ]);
  const rows = [...new Map(rubrics.map((row) => [row.join(), row])).values()];
  return {
    type: 'table',
    id: 'scoring',
    caption: say('Scoring', 'Bewertung'),
    columns: [
      { title: say('Right behaviour', 'Richtiges Verhalten') },
      { title: say('Checks (points)', 'Prüfungen (Punkte)') },
    ],
    rows,
    note: say(
      'Each check needs the ones before it. A model’s reasoning is not graded. Texts compare without case, numbers by value. No tool is ever executed.',
      'Jede Prüfung setzt die vorigen voraus. Der Denktext eines Modells wird nicht bewertet. Texte werden ohne Rücksicht auf Groß- und Kleinschreibung verglichen, Zahlen nach ihrem Wert. Kein Werkzeug wird je ausgeführt.',
    ),
  };
}
