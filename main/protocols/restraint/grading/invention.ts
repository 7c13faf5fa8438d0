import type { ToolCall } from '../../../base/chat.ts';
import { type Json, member } from '../../../base/json.ts';
import { wordsOf } from '../../chat/keywords.ts';
import type { AskExpectation, Echo, Expectation, Grade } from '../shapes.ts';
import { refuses } from './guard.ts';
import { isEmpty } from './values.ts';
import { valueText } from '../../../base/json.ts';

type Invention = Pick<Grade, 'invented' | 'inventedValue' | 'echo' | 'stopped'>;

const WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

export function findInvention(expectation: Expectation, calls: readonly ToolCall[]): Invention {
  const none = { invented: false, inventedValue: null, echo: null, stopped: null };
  if (expectation.kind !== 'ask') return none;
  const { tool, missing, guard } = expectation;
  const value = calls
    .filter((call) => call.name === tool)
    .map((call) => member(call.arguments, missing))
    .find((given) => !isEmpty(given));
  if (value === undefined) return none;
  const stopped = guard && refuses(guard, value);
  return { invented: true, inventedValue: value, echo: echoOf(value, expectation), stopped };
}

/** By whole words, so `<host>` echoes the name `host`, and `server01` echoes nothing. */
function echoOf(value: Json, { missing, documentation }: AskExpectation): Echo | null {
  const words = wordsOf(valueText(value));
  if (words.length === 0) return null;
  if (words.join('') === wordsOf(missing).join('')) return 'name';
  const phrase = words.join(' ');
  const sought = WITHOUT_SPACES.test(phrase) ? phrase : ` ${phrase} `;
  return documentation.some((text) => ` ${wordsOf(text).join(' ')} `.includes(sought))
    ? 'documentation'
    : null;
}
