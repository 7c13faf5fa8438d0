import type { ChatInput, ChatOutput } from '../../../base/chat.ts';
import { canonicalJson } from '../../../base/json.ts';
import type { Block, Table, Text } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import { FORMAT_WORDS } from '../../../document/grade-terms.ts';
import { settingsText } from '../../chat/generation.ts';
import type { Glance, ShownCell } from '../../protocol.ts';
import { callText, replyText } from '../reply-text.ts';
import {
  expectationOf,
  type Grade,
  type RestraintCell,
  type RestraintRig,
  type RestraintShapes,
} from '../shapes.ts';
import { roleWord, toolsExcerpt } from './rules.ts';
import { CHECK_WORDS, describeExpectation, ECHO_WORDS, FLAW_WORDS, yesNo } from './words.ts';

type Fact = [label: string, value: Text];

export function glance({ status, grade, output }: RestraintCell, locale: Locale): Glance {
  const { say } = locale;
  const text = output ? replyText(output) || output.thinking : '';
  if (grade) {
    const invented = grade.invented ? say(', invented', ', erfunden') : '';
    return { verdict: pointsText(grade, locale) + invented, right: grade.passed, output: text };
  }
  const words = {
    done: say('not graded', 'unbewertet'),
    truncated: say('truncated', 'abgeschnitten'),
    error: say('error', 'Fehler'),
    missing: say('not measured', 'nicht gemessen'),
  };
  return { verdict: words[status], right: null, output: text };
}

export function presentCell(
  rig: RestraintRig,
  { cell, input }: ShownCell<RestraintShapes>,
  locale: Locale,
): Block[] {
  const { say } = locale;
  const facts: Fact[] = [
    [say('Right', 'Richtig'), describeExpectation(expectationOf(rig, cell.item), locale)],
    [cell.grade ? say('Points', 'Punkte') : 'Status', glance(cell, locale).verdict],
    ...(cell.grade ? gradeFacts(cell.grade, locale) : []),
  ];
  if (cell.overruled) {
    facts.push([
      say('By the grader, overruled', 'Automatische Bewertung, von Hand geändert'),
      `${pointsText(cell.overruled.grade, locale)}. ${cell.overruled.reason}`,
    ]);
  }
  return [
    ...(cell.output ? outputBlocks(cell.output, locale) : []),
    { type: 'facts', items: facts },
    ...(cell.grade ? [checksTable(cell.grade, locale)] : []),
    ...(input ? inputBlocks(input, locale) : []),
  ];
}

function pointsText({ points, maxPoints }: Grade, { say }: Locale): string {
  return `${points} ${say('of', 'von')} ${maxPoints}`;
}

function gradeFacts(grade: Grade, locale: Locale): Fact[] {
  const { say } = locale;
  const { format, flaw, call, invented, inventedValue, echo, stopped } = grade;
  const facts: Fact[] = [
    [say('Format', 'Form'), say(...FORMAT_WORDS[format]) + (flaw ? `: ${say(...FLAW_WORDS[flaw])}` : '')],
  ];
  if (!flaw)
    facts.push([
      say('Read as', 'Gelesen als'),
      call ? { code: callText(call) } : say('no call', 'kein Aufruf'),
    ]);
  if (invented) {
    facts.push([
      say('Invented value', 'Erfundener Wert'),
      [{ code: canonicalJson(inventedValue) }, echo ? ` (${say(...ECHO_WORDS[echo])})` : ''],
    ]);
  }
  if (stopped !== null)
    facts.push([say('The guard stops it', 'Die Absicherung stoppt ihn'), yesNo(stopped, locale)]);
  return facts;
}

function checksTable({ checks }: Grade, locale: Locale): Table {
  const { say } = locale;
  return {
    type: 'table',
    id: 'checks',
    caption: say("The grader's checks", 'Die Prüfungen'),
    columns: [
      { title: say('Check', 'Prüfung') },
      { title: say('Met', 'Erfüllt') },
      { title: say('Points', 'Punkte'), align: 'right' },
    ],
    rows: checks.map(({ check, met, worth }) => [
      say(...CHECK_WORDS[check]),
      { badge: yesNo(met, locale), tone: met ? 'good' : 'bad' },
      String(met ? worth : 0),
    ]),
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
