import type { ChatMessage } from '../../base/chat.ts';
import type { Json } from '../../base/json.ts';
import { fold, isChoice, isEmpty, valueText } from './grading/values.ts';

/** All that the model could take a value from: the user's words, earlier turns and tool results. */
export function taskText(messages: readonly ChatMessage[]): string {
  const texts = messages.flatMap(({ content, toolCalls = [] }) => [
    content,
    ...toolCalls.map((call) => valueText(call.arguments)),
  ]);
  // Within JSON, a value stands with its quotes, backslashes and line breaks escaped.
  const unescaped = texts.map((text) =>
    text.replace(/\\(.)/g, (_, char) => (char === 'n' ? '\n' : `${char}`)),
  );
  return squeeze([...texts, ...unescaped].join(' | '));
}

/** Whether an accepted value can be read from a `taskText`; of a list or mapping, every part. */
export function isInTask(expected: Json, task: string): boolean {
  if (isChoice(expected)) return expected.one_of.some((option) => !isEmpty(option) && isInTask(option, task));
  if (expected === null) return false;
  if (typeof expected === 'object') return Object.values(expected).every((part) => isInTask(part, task));
  if (typeof expected === 'number') return numbersIn(task).includes(Math.abs(expected));
  return standsIn(squeeze(String(expected)), task);
}

/** Whether the rig states no value at all. An empty list is a value. */
export function isUnstated(expected: Json | undefined): boolean {
  if (isChoice(expected)) return expected.one_of.every(isUnstated);
  return isEmpty(expected) && (expected === null || typeof expected !== 'object');
}

function squeeze(text: string): string {
  return fold(text).replace(/\s+/g, ' ');
}

/** A word may go on ("Kölns"), but must begin where the value does; a number may do neither. */
function standsIn(value: string, task: string): boolean {
  const both = (pattern: RegExp, left: string, right: string): boolean =>
    pattern.test(left) && pattern.test(right);
  if (value === '') return true;
  for (let start = task.indexOf(value); start !== -1; start = task.indexOf(value, start + 1)) {
    const [before, after] = [task.charAt(start - 1), task.charAt(start + value.length)];
    const cutsWord = both(/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u, before, value.charAt(0));
    const cutsNumber = both(/\d/, before, value.charAt(0)) || both(/\d/, value.slice(-1), after);
    if (!cutsWord && !cutsNumber) return true;
  }
  return false;
}

/** Each reading of each number, without its sign: 1,250.5 and 1.250,5 and 1 250, and the parts of 3.4.2025. */
function numbersIn(task: string): number[] {
  const written = [
    /\d+/g,
    /\d+(?:[.,]\d+)*(?:E[+-]?\d+)?/g,
    /\d+\.\d+/g,
    /\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?/g,
  ]
    .flatMap((pattern) => task.match(pattern) ?? [])
    .map((text) => text.replace(/[ '’]/g, ''));
  return written.flatMap((text) => [
    Number(text.replace(/,(?=\d{3}(?!\d))/g, '')),
    Number(text.replace(/\.(?=\d{3}(?!\d))/g, '').replace(',', '.')),
  ]);
}
