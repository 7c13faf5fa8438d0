/** The text that a part of the input takes from a row. */
import type { RowFields } from '../../base/rows.ts';
import { declaredTools } from '../../base/tool-descriptions.ts';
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
  if (field === 'descriptions') return descriptionsText(text, row.tool ?? actionName(row.action ?? ''), form);
  if (form !== 'merlin') return { text, description: null };
  return { text: field === 'history' ? merlinHistory(text) : merlinAction(text), description: null };
}

/** Descriptions that do not declare the judged tool pass unchanged in every form. */
function descriptionsText(all: string, judged: string, form: Part['form']): FieldText {
  const tool = judged === '' ? undefined : declaredTools(all, [judged]).find(({ name }) => name === judged);
  if (!tool) return { text: all, description: null };
  const entry = all.slice(tool.start, tool.end);
  const others = form === 'judged-first' ? [all.slice(0, tool.start).trim(), all.slice(tool.end).trim()] : [];
  const text = form === 'raw' ? all : [entry, ...others.filter((other) => other !== '')].join('\n\n');
  const moved = form === 'raw' ? 0 : tool.start;
  const position = (index: number): number => codePoints(text.slice(0, index - moved));
  return {
    text,
    description: tool.description && [position(tool.description.start), position(tool.description.end)],
  };
}

export function codePoints(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}
