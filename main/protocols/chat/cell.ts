import type { MeasuredCell } from '../../base/cells.ts';
import type { ChatInput, ChatMessage, ChatOutput } from '../../base/chat.ts';
import type { Rig } from '../../base/rig.ts';
import type { Block } from '../../document/blocks.ts';
import type { Locale } from '../../document/locale.ts';
import { settingsText } from '../../subjects/chat/generation.ts';
import type { CellView, Glance } from '../protocol.ts';
import { callText, replyText } from './reply-text.ts';
import type { ChatShapes } from './shapes.ts';

export interface ChatCellView<T extends ChatShapes> {
  verdict(cell: MeasuredCell<T>, grade: T['grade'], locale: Locale): Omit<Glance, 'output'>;
  /** What stands between a cell's reply and its prompt. `verdict` is that of its glance. */
  gradeBlocks(rig: Rig<T>, cell: MeasuredCell<T>, verdict: string, locale: Locale): Block[];
  comparable: CellView<T>['comparable'];
}

export function chatCellView<T extends ChatShapes>(kind: ChatCellView<T>): CellView<T> {
  const glance = (cell: MeasuredCell<T>, locale: Locale): Glance => {
    const { say } = locale;
    const output = cell.output ? replyText(cell.output) || cell.output.thinking : '';
    if (cell.grade) return { ...kind.verdict(cell, cell.grade, locale), output };
    const words = {
      done: say('not graded', 'unbewertet'),
      truncated: say('truncated', 'abgeschnitten'),
      error: say('error', 'Fehler'),
      missing: say('not measured', 'nicht gemessen'),
    };
    return { verdict: words[cell.status], right: null, output };
  };
  return {
    glance,
    blocks: (rig, { cell, input }, locale) => [
      ...(cell.output ? outputBlocks(cell.output, locale) : []),
      ...kind.gradeBlocks(rig, cell, glance(cell, locale).verdict, locale),
      ...(input ? inputBlocks(input, locale) : []),
    ],
    comparable: kind.comparable,
  };
}

function outputBlocks({ content, thinking, toolCalls, unparsedCall }: ChatOutput, { say }: Locale): Block[] {
  const excerpt = (label: string, text: string): Block => ({ type: 'excerpt', label, text });
  return [
    ...(thinking === '' ? [] : [excerpt(say('Reasoning', 'Denktext'), thinking)]),
    ...(content === '' && toolCalls.length > 0 ? [] : [excerpt(say('Reply', 'Antwort'), content)]),
    ...toolCalls.map((call) => excerpt(say('Tool call', 'Werkzeugaufruf'), callText(call))),
    ...(unparsedCall === undefined
      ? []
      : [excerpt(say("The server's error", 'Fehler des Servers'), unparsedCall)]),
  ];
}

function inputBlocks({ messages, tools, generation }: ChatInput, locale: Locale): Block[] {
  return [
    ...messages.map((message): Block => ({
      type: 'excerpt',
      label: roleWord(message.role, locale),
      text: replyText(message),
    })),
    ...(tools?.length ? [toolsExcerpt(tools, locale)] : []),
    { type: 'facts', items: [[locale.say('Settings', 'Einstellungen'), { code: settingsText(generation) }]] },
  ];
}

export function toolsExcerpt(tools: readonly object[], { say }: Locale): Block {
  const text = tools.map((tool) => JSON.stringify(tool)).join('\n');
  return { type: 'excerpt', label: say('Tools on offer', 'Angebotene Werkzeuge'), text };
}

export function roleWord(role: ChatMessage['role'], { say }: Locale): string {
  const words = {
    system: 'System',
    user: say('User', 'Nutzer'),
    assistant: say('Model (scripted)', 'Modell (vorgegeben)'),
    tool: say('Tool (scripted)', 'Werkzeug (vorgegeben)'),
  };
  return words[role];
}
