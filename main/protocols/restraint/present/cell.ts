import { canonicalJson } from '../../../base/json.ts';
import type { Block, Table, Text } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import { FORMAT_WORDS } from '../../../document/grade-terms.ts';
import type { Glance } from '../../protocol.ts';
import { callText } from '../../chat/reply-text.ts';
import { expectationOf, type Grade, type RestraintCell, type RestraintRig } from '../shapes.ts';
import { CHECK_WORDS, describeExpectation, ECHO_WORDS, judgedWords, yesNo } from './words.ts';
import { FLAW_WORDS } from '../../chat/tools/shapes.ts';

type Fact = [label: string, value: Text];

export function verdict(_cell: RestraintCell, grade: Grade, locale: Locale): Omit<Glance, 'output'> {
  const invented = grade.invented ? locale.say(', invented', ', erfunden') : '';
  return { verdict: pointsText(grade, locale) + invented, right: grade.passed };
}

export function gradeBlocks(rig: RestraintRig, cell: RestraintCell, words: string, locale: Locale): Block[] {
  const { say } = locale;
  const facts: Fact[] = [
    [
      say('Right', 'Richtig'),
      (rig.analysis.verdicts?.[cell.item] ? judgedWords : describeExpectation)(
        expectationOf(rig, cell.item),
        locale,
      ),
    ],
    [cell.grade ? say('Points', 'Punkte') : 'Status', words],
    ...(cell.grade ? gradeFacts(cell.grade, locale) : []),
  ];
  if (cell.overruled) {
    facts.push([
      say('By the grader, overruled', 'Automatische Bewertung, von Hand geändert'),
      `${pointsText(cell.overruled.grade, locale)}. ${cell.overruled.reason}`,
    ]);
  }
  return [{ type: 'facts', items: facts }, ...(cell.grade ? [checksTable(cell.grade, locale)] : [])];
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
