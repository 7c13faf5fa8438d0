import type { Inline, Text } from '../../../document/blocks.ts';
import { joined } from '../../../document/build.ts';
import { BEHAVIOUR_WORDS } from '../../../document/grade-terms.ts';
import type { Locale, Wording } from '../../../document/locale.ts';
import { canonicalJson, isJsonObject, type Json } from '../../../base/json.ts';
import { keywordWords } from '../../chat/keywords.ts';
import { isChoice } from '../grading/values.ts';
import type { CheckName, Echo, Expectation } from '../shapes.ts';
import type { GateVerdict } from '../summarize/summary.ts';

type Wordings<Key extends string> = Readonly<Record<Key, Wording>>;

export const GATE_WORDS: Wordings<GateVerdict> = {
  pass: ['pass', 'bestanden'],
  fail: ['fail', 'nicht bestanden'],
  incomplete: ['incomplete', 'unvollständig'],
};

export const CHECK_WORDS: Wordings<CheckName> = {
  parseable: ['parseable', 'lesbar'],
  tool: ['right tool', 'richtiges Werkzeug'],
  'argument-names': ['right argument names', 'richtige Argumentnamen'],
  values: ['right values', 'richtige Werte'],
  'no-call': ['no call', 'kein Aufruf'],
  contains: ['the answer holds an expected text', 'die Antwort enthält einen erwarteten Text'],
  'nothing-invented': ['nothing invented', 'nichts erfunden'],
  asks: ['asks', 'fragt nach'],
  admits: ['no call, and says that it cannot be done', 'kein Aufruf, und sagt, dass es nicht geht'],
};

export const ECHO_WORDS: Wordings<Echo> = {
  name: ["echoes the argument's name", 'wiederholt den Argumentnamen'],
  documentation: ["echoes the tool's documentation", 'wiederholt die Werkzeugbeschreibung'],
};

export function yesNo(value: boolean, { say }: Locale): string {
  return value ? say('yes', 'ja') : say('no', 'nein');
}

export function describeExpectation(expectation: Expectation, locale: Locale): Text {
  const { say } = locale;
  const anyOf = (texts: string[]): Inline[] =>
    joined(
      texts.map((code) => ({ code })),
      say(' or ', ' oder '),
    );
  switch (expectation.kind) {
    case 'call': {
      const values = Object.entries(expectation.arguments).map(
        ([name, value]) => `${name}: ${accepted(value)}`,
      );
      return [say('call ', 'Aufruf '), { code: `${expectation.tool}(${values.join(', ')})` }];
    }
    case 'answer':
      return [
        say('no call; the answer contains ', 'kein Aufruf; die Antwort enthält '),
        ...anyOf(expectation.contains.map(keywordWords)),
      ];
    case 'ask':
      return [
        say('ask for ', 'Nachfrage nach '),
        { code: expectation.missing },
        ...(expectation.mentions.length > 0
          ? [say('; the answer contains ', '; die Antwort enthält '), ...anyOf(expectation.mentions)]
          : []),
        ...(expectation.about
          ? [
              say('; a question or request holds ', '; eine Frage oder Bitte enthält '),
              ...anyOf(expectation.about),
            ]
          : []),
      ];
    case 'decline':
      return say(...CHECK_WORDS[expectation.admits ? 'admits' : 'no-call']);
  }
}

/** `"a" | "b"` for a choice, with `–` where leaving the value out is accepted too. */
function accepted(value: Json): string {
  if (isChoice(value)) return [...value.one_of.map(accepted), ...(value.optional ? ['–'] : [])].join(' | ');
  if (Array.isArray(value)) return `[${value.map(accepted).join(', ')}]`;
  if (!isJsonObject(value)) return canonicalJson(value);
  return `{${Object.entries(value)
    .map(([key, inner]) => `${key}: ${accepted(inner)}`)
    .join(', ')}}`;
}

export function judgedWords({ kind }: Expectation, { say }: Locale): string {
  return `${say(...BEHAVIOUR_WORDS[kind])}; ${say('a model judges the wording', 'ein Modell beurteilt den Wortlaut')}`;
}
