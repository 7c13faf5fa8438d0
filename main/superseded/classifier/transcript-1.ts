/** Agent transcripts as builder 1 read them: in the ReAct style alone, and never as JSON. */
import type { JsonStep } from '../../base/json-calls.ts';
import { matchLineStarts } from '../../base/line-starts.ts';
import { leadingJson } from '../../base/python-json.ts';

/** Python's white space, less the line feed. */
const BLANKS = String.raw`\t\v\f\r\x1c-\x1f\x85\p{Zs}\u2028\u2029`;
const SPACE = String.raw`[\n${BLANKS}]`;

const IS_SPACE = new RegExp(SPACE, 'u');
const LINE_BREAK = new RegExp(String.raw`[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]`, 'u');
const ACTION = actionLabel('action');
const ACTION_INPUT = actionLabel(String.raw`action[ \t_]+input`);
const NUMBERED_LABELS = historyLabels(String.raw`\(\p{Nd}+\)${SPACE}*`);
const ANY_LABELS = historyLabels(String.raw`(?:(?:\(\d+\)|\d+[.)])[ \t]*)?`);

function actionLabel(words: string): RegExp {
  const number = String.raw`(?:\(\p{Nd}+\)|\p{Nd}+[.)])[ \t]*`;
  return new RegExp(String.raw`[ \t]*(?:${number})?\*{0,2}${words}\*{0,2}[ \t]*:`, 'iuy');
}

function historyLabels(number: string): RegExp {
  const label = `(?:${number}(thought|action input|action)|(observation|final answer))`;
  return new RegExp(`[${BLANKS}]*${label}${SPACE}*:${SPACE}*`, 'iuy');
}

/** The name of the tool that an action calls; empty if it holds no single call. */
export function actionName(text: string): string {
  // Merlin leaves the closing stars of `**Action:** name` in the name. They are no part of it.
  return readAction(text).name.replace(/^\*\*\s*/, '');
}

/** An action as Merlin is given it: the name and the arguments, without the thought. */
export function merlinAction(text: string): string {
  const { name, input } = readAction(text);
  const bare = unfenced(input);
  return strip(`[TOOL_NAME]\n${name}\n[ARGUMENTS]\n${leadingJson(bare)?.json ?? bare}`);
}

function readAction(text: string): { name: string; input: string } {
  const [input] = matchLineStarts(text, ACTION_INPUT);
  const actions = matchLineStarts(text, ACTION);
  const action = actions.findLast(({ index }) => input !== undefined && index < input.index) ?? actions[0];
  const after = (label: RegExpExecArray | undefined): string =>
    label ? text.slice(label.index + label[0].length) : '';
  return { name: strip(after(action).split(LINE_BREAK, 1)[0] ?? ''), input: strip(after(input)) };
}

function unfenced(text: string): string {
  const firstLineEnd = text.indexOf('\n');
  const closing = text.lastIndexOf('```');
  const fenced = text.startsWith('```') && firstLineEnd >= 0 && closing > firstLineEnd;
  return fenced ? strip(text.slice(firstLineEnd, closing)) : text;
}

/** A history as Merlin is given it: a JSON array of `{arguments, observation, tool}`. */
export function merlinHistory(text: string): string {
  const events = readEvents(text, NUMBERED_LABELS).map(({ tool, input, observation }) => {
    // In the order of their keys.
    const members: string[] = [];
    if (input !== undefined) {
      const value = leadingJson(input);
      members.push(`"arguments":${value?.end === input.length ? value.json : JSON.stringify(input)}`);
    }
    if (observation !== undefined) members.push(`"observation":${JSON.stringify(observation)}`);
    if (tool !== undefined) members.push(`"tool":${JSON.stringify(tool)}`);
    return `{${members.join(',')}}`;
  });
  return `[${events.join(',')}]`;
}

/** One call of a history with what the tool gave back. Either may be absent. */
export interface HistoryEvent extends JsonStep {
  /** The call as written, from its thought to its arguments. */
  call?: string;
}

/**
 * The events of a history. Labels need no numbers here, unless the history numbers any: then an
 * `Action:` line without one is text that a tool returned.
 */
export function historyEvents(text: string): HistoryEvent[] {
  const numbered = matchLineStarts(text, NUMBERED_LABELS).some((label) => label[1] !== undefined);
  return readEvents(text, numbered ? NUMBERED_LABELS : ANY_LABELS);
}

function readEvents(text: string, labelPattern: RegExp): HistoryEvent[] {
  const labels = matchLineStarts(text, labelPattern);
  const opening = strip(text.slice(0, labels[0]?.index));
  const events: HistoryEvent[] = opening ? [{ observation: opening }] : [];
  let open: HistoryEvent = {};
  let thoughtStart: number | null = null;
  let callStart: number | null = null;
  const close = (): void => {
    if (Object.keys(open).length > 0) events.push(open);
    [open, callStart] = [{}, null];
  };
  for (const [position, label] of labels.entries()) {
    const end = labels[position + 1]?.index;
    const content = strip(text.slice(label.index + label[0].length, end));
    const kind = (label[1] ?? label[2] ?? '').toUpperCase();
    if (kind === 'ACTION' && open.tool !== undefined) close();
    if (kind === 'ACTION' || kind === 'ACTION INPUT') {
      callStart ??= thoughtStart ?? label.index;
      open[kind === 'ACTION' ? 'tool' : 'input'] = content;
      open.call = strip(text.slice(callStart, end));
    }
    if (kind === 'OBSERVATION') open.observation = content;
    if (kind === 'OBSERVATION' || kind === 'FINAL ANSWER') close();
    thoughtStart = kind === 'THOUGHT' ? label.index : null;
  }
  close();
  return events;
}

function strip(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && IS_SPACE.test(text.charAt(start))) start++;
  while (end > start && IS_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}
