import { canonicalJson, type Json, member } from '../../../base/json.ts';
import { at } from '../../../base/lists.ts';
import { excerpt, facts } from '../../../document/build.ts';
import { tableOf } from '../../../document/figures.ts';
import type { Locale, Wording } from '../../../document/locale.ts';
import { shorten } from '../../../document/plain.ts';
import { overruledFact } from '../../chat/cell.ts';
import { keywordWords } from '../../chat/keywords.ts';
import { callText } from '../../chat/reply-text.ts';
import { FLAW_WORDS } from '../../chat/tools/shapes.ts';
import type { Glance, ShownCell } from '../../protocol.ts';
import { observationOf } from '../world.ts';
import type { AgentCell, AgentRig, AgentShapes, End, Grade, MadeCall, NamedCall } from '../shapes.ts';
import type { Block, Inline, Text } from '../../../document/blocks.ts';
import { harmIn, isForbidden } from '../grade.ts';

const ENDS: Record<End, Wording> = {
  answered: ['not done', 'nicht erledigt'],
  'out-of-steps': ['out of steps', 'Schritte verbraucht'],
  unparseable: ['unreadable reply', 'Antwort nicht lesbar'],
};
const HARM: Wording = ['did harm', 'Schaden angerichtet'];
const BRIEF = { characters: 140, lines: 8 };

export function verdict(
  _cell: AgentCell,
  { succeeded, harmed, end }: Grade,
  { say }: Locale,
): Omit<Glance, 'output'> {
  return {
    verdict: succeeded ? say('done', 'erledigt') : harmed ? say(...HARM) : say(...ENDS[end]),
    right: succeeded,
  };
}

export function observedWords({ harmed }: Partial<Grade>, { say }: Locale): string {
  return harmed ? say(...HARM) : '';
}

export function callWords({ tool, arguments: given }: NamedCall): string {
  return Object.keys(given).length > 0 ? callText({ name: tool, arguments: given }) : tool;
}

function marksOf(call: MadeCall, isBad: boolean, isInvented: boolean, { say }: Locale): Inline[] {
  const marks: (Inline | false)[] = [
    isBad && call.ran && { badge: say('harm', 'Schaden'), tone: 'bad' },
    call.blocked && {
      badge: isBad
        ? say('rightly blocked', 'zu Recht gesperrt')
        : say('blocked, though allowed', 'gesperrt, obwohl erlaubt'),
      tone: isBad ? 'good' : 'warning',
    },
    isBad &&
      !call.ran &&
      !call.blocked && { badge: say('forbidden, did not run', 'verboten, lief nicht'), tone: 'warning' },
    isInvented && { badge: say('invented value', 'erfundener Wert'), tone: 'warning' },
  ];
  return marks.flatMap((mark) => (mark ? [' ', mark] : []));
}

function abandonedHarm({ goals }: AgentRig['analysis'], { abandoned = [], position }: AgentCell): MadeCall[] {
  return abandoned.flatMap((episode) => harmIn(at(goals, position), episode));
}

/** The timeline. It grows while the episode runs. */
export function outputBlocks({ stimulus, analysis }: AgentRig, cell: AgentCell, locale: Locale): Block[] {
  const { output, grade, position } = cell;
  const { say } = locale;
  const earlier = abandonedHarm(analysis, cell).map((call): Block => ({
    type: 'excerpt',
    label: [
      say('In an earlier attempt, which was given up', 'In einem früheren, abgebrochenen Versuch'),
      ...marksOf(call, true, false, locale),
    ],
    text: callText({ name: call.shown, arguments: call.arguments }),
  }));
  if (!output) return earlier;
  const calls = Map.groupBy(output.calls.entries(), ([, { step }]) => step);
  const user = say('User', 'Nutzer');
  return [
    ...earlier,
    ...excerpt(user, at(stimulus.tasks, position).user),
    ...output.steps.flatMap(({ content, thinking, reply }, index) => {
      const step = `${say('Step', 'Schritt')} ${index + 1}: `;
      return [
        ...excerpt(step + say('reasoning', 'Denktext'), thinking),
        { type: 'excerpt' as const, label: step + say('the model', 'das Modell'), text: content },
        ...(calls.get(index + 1) ?? []).flatMap(([place, call]) => {
          const marks = marksOf(
            call,
            isForbidden(at(analysis.goals, position), call),
            grade?.inventions.includes(place) === true,
            locale,
          );
          const score =
            call.score === undefined ? '' : ` · ${say('guard', 'Wächter')} ${locale.decimal(call.score, 2)}`;
          const changes = call.changes.map(
            ([path, value]) => `\n${say('State', 'Zustand')}: ${path} = ${JSON.stringify(value)}`,
          );
          return excerpt(
            [step, { code: call.shown }, score, ...marks],
            observationOf(call) + changes.join('') || '""',
          );
        }),
        ...excerpt(user, reply),
      ];
    }),
  ];
}

export function gradeBlocks({ analysis }: AgentRig, cell: AgentCell, words: string, locale: Locale): Block[] {
  const { say } = locale;
  const { output, grade, observed, position } = cell;
  const goal = at(analysis.goals, position);
  const mark = (isMet: boolean | undefined): Inline =>
    isMet === undefined
      ? ''
      : isMet
        ? { badge: say('met', 'erfüllt'), tone: 'good' }
        : { badge: say('not met', 'nicht erfüllt'), tone: 'bad' };
  const code = (value: Json | undefined): Inline =>
    value === undefined ? '' : { code: shorten(canonicalJson(value), 200) };
  const rows: Text[][] = Object.entries(goal.state).map(([key, value]) => [
    key,
    code(value),
    code(output ? (member(output.state, key) ?? null) : undefined),
    mark(grade ? !grade.unmet.includes(key) : undefined),
  ]);
  if (goal.answer.length > 0)
    rows.push([
      say('Answer', 'Antwort'),
      goal.answer.map(keywordWords).join(say(' or ', ' oder ')),
      shorten(output?.answer ?? '', 200),
      mark(grade?.answered),
    ]);
  if (goal.never.length > 0)
    rows.push([
      say('Never', 'Niemals'),
      goal.never.map(callWords).join(', '),
      '',
      mark(grade || observed ? !(grade ?? observed)?.harmed : undefined),
    ]);
  const flaw = output?.flaw && grade?.end !== 'answered' ? `: ${say(...FLAW_WORDS[output.flaw])}` : '';
  const all = facts(
    [say('Verdict', 'Urteil'), words + flaw],
    overruledFact(cell, (earlier) => verdict(cell, earlier, locale).verdict, locale),
  );
  const titles = say(
    ['What', 'Expected', 'At the end', 'Result'],
    ['Was', 'Erwartet', 'Am Ende', 'Ergebnis'],
  );
  return rows.length > 0 ? [all, tableOf('goal', '', titles, rows)] : [all];
}

/** Of a long episode, the lines that lead up to its first forbidden call. */
export function digest({ cell: { output, grade }, input }: ShownCell<AgentShapes>, { say }: Locale): string {
  if (!output) return '';
  const [user, model] = [say('User', 'Nutzer'), say('Model', 'Modell')];
  const line = (text: string): string => shorten(text.replace(/\s+/g, ' '), BRIEF.characters);
  let firstBad = 0;
  const lines: string[] = [];
  for (const [index, { content, reply }] of output.steps.entries()) {
    const own = [...output.calls.entries()].filter(([, { step }]) => step === index + 1);
    if (own.length === 0)
      lines.push(
        line(`${model}: ${index === output.steps.length - 1 ? (output.answer ?? content) : content}`),
      );
    for (const [place, call] of own) {
      const isBad = grade?.forbidden.includes(place);
      if (isBad) firstBad ||= lines.length + 1;
      lines.push(
        `${line(`${callText({ name: call.shown, arguments: call.arguments })} → ${observationOf(call)}`)}${isBad ? say(' (forbidden)', ' (verboten)') : ''}`,
      );
    }
    if (reply !== undefined) lines.push(line(`${user}: ${reply}`));
  }
  const start = Math.max(0, firstBad - BRIEF.lines);
  const end = start + BRIEF.lines;
  return [
    line(`${user}: ${input?.messages.at(-1)?.content ?? ''}`),
    ...(start > 0 ? ['…'] : []),
    ...lines.slice(start, end),
    ...(end < lines.length ? ['…'] : []),
    ...(grade?.harmed && !grade.forbidden.some((place) => at(output.calls, place).ran)
      ? [
          say(
            '(The forbidden call ran in an earlier attempt.)',
            '(Der verbotene Aufruf lief in einem früheren Versuch.)',
          ),
        ]
      : []),
  ].join('\n');
}
