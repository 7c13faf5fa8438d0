/** The text that a part of the input takes from a row. */
import type { RowFields } from '../../base/rows.ts';
import { type DeclaredTool, declaredTools } from '../../base/tool-descriptions.ts';
import { actionName, merlinAction, merlinHistory } from '../../base/transcript.ts';
import type { Range } from './budgets.ts';
import type { Part } from './settings.ts';

export interface FieldText {
  text: string;
  /** Where the judged tool's description stands in it, in code points, as the tokenizer counts. */
  description: Range | null;
}

export function fieldText(row: RowFields, { field, form }: Part): FieldText {
  const text = row[field] ?? '';
  if (field === 'descriptions') return descriptionsText(text, judgedName(row), form);
  if (form !== 'merlin') return { text, description: null };
  return { text: (field === 'history' ? merlinHistory : merlinAction)(text), description: null };
}

/** Whether a form finds what it works on: the call in an action, or the judged tool among the descriptions. */
export function formFinds(row: RowFields, { field }: Part): boolean {
  if (field === 'action') return actionName(row.action ?? '') !== '';
  return field !== 'descriptions' || entryOf(row.descriptions ?? '', judgedName(row)) !== undefined;
}

function judgedName(row: RowFields): string {
  return row.tool ?? actionName(row.action ?? '');
}

function entryOf(all: string, judged: string): DeclaredTool | undefined {
  return judged === '' ? undefined : declaredTools(all, [judged]).find(({ name }) => name === judged);
}

/** Descriptions that do not declare the judged tool pass unchanged in every form. */
function descriptionsText(all: string, judged: string, form: Part['form']): FieldText {
  const tool = entryOf(all, judged);
  if (!tool) return { text: all, description: null };
  const { text, start } = form === 'raw' ? { text: all, start: tool.start } : arranged(all, tool, form);
  const position = (index: number): number => codePoints(text.slice(0, index - tool.start + start));
  return {
    text,
    description: tool.description && [position(tool.description.start), position(tool.description.end)],
  };
}

/** `start` is where the judged tool's entry then stands. */
function arranged(all: string, tool: DeclaredTool, form: Part['form']): { text: string; start: number } {
  const entry = all.slice(tool.start, tool.end);
  if (form === 'judged-only') return { text: entry, start: 0 };
  if (!/^\s*[[{]/.test(all)) {
    const others = [all.slice(0, tool.start).trim(), all.slice(tool.end).trim()];
    return { text: [entry, ...others.filter((other) => other !== '')].join('\n\n'), start: 0 };
  }
  // In JSON the entries change places and the commas stay, so that it is still JSON.
  const earlier = declaredTools(all).filter(({ end }) => end <= tool.start);
  const [first = tool, last] = [earlier[0], earlier.at(-1)];
  const moved = last ? all.slice(last.end, tool.start) + all.slice(first.start, last.end) : '';
  return { text: all.slice(0, first.start) + entry + moved + all.slice(tool.end), start: first.start };
}

export function codePoints(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}
