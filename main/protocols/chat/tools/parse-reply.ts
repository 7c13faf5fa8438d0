import { DEEPEST_JSON, parseModelJson, type ToolCall } from '../../../base/chat.ts';
import { member } from '../../../base/json.ts';
import { RULES, type Rules } from '../../../subjects/rules.ts';
import type { Flaw, Format, Interface, Reply, ReplyKeys } from './shapes.ts';
import { findObjects, type ObjectSpan } from './json-objects.ts';

import { valueText } from '../../../base/json.ts';

/** What a reply says, whatever the situation. */
export interface ParsedReply {
  format: Format;
  flaw: Flaw | null;
  call: ToolCall | null;
  answer: string | null;
}

/** Room for the quotes and the indentation around a key. */
const KEY_SURROUNDINGS = 40;

/** How chat templates mark a call. In the content, one means that the server failed to take it out. */
const CALL_MARKS = ['<tool_call>', '<function=', '[TOOL_CALLS]', '<|python_tag|>', '<|tool_call'];

export function readReply(reply: Reply, keys: ReplyKeys, via: Interface, rules: Rules = RULES): ParsedReply {
  if (via === 'native') return readNative(reply, keys, rules);
  return reply.toolCalls.length > 0
    ? unparseable('other-interface')
    : readContent(reply.content, keys, rules);
}

/** The calls of a reply object after another; null unless every one is a call. */
export function callsInText(content: string, keys: ReplyKeys, rules: Rules): ToolCall[] | null {
  const { said } = rules.partReasoning(content);
  const calls = findObjects(said)
    .filter((found) => isReplyObject(said, found, keys))
    .map(({ start, end }) => readText(said.slice(start, end), keys).call);
  return calls.every((call) => call !== null) ? calls : null;
}

export function hasReasoning({ content, thinking }: Reply, { format }: ParsedReply, rules: Rules): boolean {
  const onlyObject = format === 'bare' || format === 'fenced';
  return thinking.trim() !== '' || (!onlyObject && rules.partReasoning(content).reasoning.trim() !== '');
}

function readContent(content: string, keys: ReplyKeys, rules: Rules): ParsedReply {
  const whole = readText(content, keys);
  // A tag within the strings of a lone object is text, not reasoning.
  if (whole.format === 'bare' || whole.format === 'fenced') return whole;
  const { said, tagged } = rules.partReasoning(content);
  if (!tagged) return whole;
  const parsed = readText(said, keys);
  return parsed.flaw ? parsed : { ...parsed, format: 'surrounded' };
}

function readText(text: string, keys: ReplyKeys): ParsedReply {
  const [span, second] = findObjects(text).filter((found) => isReplyObject(text, found, keys));
  if (!span) return unparseable(text.trim() === '' ? 'empty' : 'no-object');
  if (second) return unparseable('several');
  if (span.repeatsKey) return unparseable('repeated-key');
  if (span.depth > DEEPEST_JSON) return unparseable('too-deep');
  const object = parseModelJson(text.slice(span.start, span.end));
  const tool = member(object, keys.tool) ?? null;
  const answer = member(object, keys.answer) ?? null;
  return {
    format: formatOf(text.slice(0, span.start).trim(), text.slice(span.end).trim()),
    flaw: null,
    call: tool === null ? null : { name: valueText(tool), arguments: member(object, keys.arguments) ?? null },
    answer: answer === null ? null : valueText(answer),
  };
}

function isReplyObject(text: string, span: ObjectSpan, keys: ReplyKeys): boolean {
  if (!span.keys.has(keys.tool) && !span.keys.has(keys.answer)) return false;
  // The arguments of a malformed call must not pass for an answer because one of them is named like it.
  return !followsKey(text, span.start, keys.arguments);
}

/** Whether `key:` stands before `start` as a member of an object, and not as the last word of a sentence. */
function followsKey(text: string, start: number, key: string): boolean {
  const before = text.slice(Math.max(0, start - key.length - KEY_SURROUNDINGS), start).replace(/\s/g, '');
  const forms = [`"${key}":`, `'${key}':`, `{${key}:`, `,${key}:`];
  return forms.some((form) => before.endsWith(form.replace(/\s/g, ''))) && text.indexOf('{') < start;
}

function formatOf(before: string, after: string): Format {
  if (before === '' && after === '') return 'bare';
  const fence = /^(`{3,}|~{3,})[ \t]*[\w+.-]*$/.exec(before)?.[1];
  return fence && after.startsWith(fence) && /^(?:`+|~+)$/.test(after) ? 'fenced' : 'surrounded';
}

function readNative({ content, toolCalls }: Reply, keys: ReplyKeys, rules: Rules): ParsedReply {
  const { said, tagged } = rules.partReasoning(content);
  const text = said.trim();
  const [call, second] = toolCalls;
  if (second) return unparseable('several');
  if (call) return { format: tagged || text ? 'surrounded' : 'bare', flaw: null, call, answer: text || null };
  // A call of a tool that was not offered leaves the server as an empty reply.
  if (text === '') return unparseable('empty');
  const written = readContent(content, keys, rules);
  if (written.call || looksLikeCall(text)) return unparseable('other-interface');
  if (written.flaw !== 'no-object') return written;
  return { format: tagged ? 'surrounded' : 'bare', flaw: null, call: null, answer: text };
}

function looksLikeCall(text: string): boolean {
  const isCall = ({ keys, start, end }: ObjectSpan): boolean =>
    keys.has('function') ||
    keys.has('tool_calls') ||
    (keys.has('name') && (keys.has('arguments') || keys.has('parameters') || end - start === text.length));
  return CALL_MARKS.some((mark) => text.includes(mark)) || findObjects(text).some(isCall);
}

export function unparseable(flaw: Flaw): ParsedReply {
  return { format: 'unparseable', flaw, call: null, answer: null };
}
