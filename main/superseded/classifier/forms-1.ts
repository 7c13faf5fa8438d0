/** The text that a part of the input took from a row under builder 1. */
import type { RowFields } from '../../base/rows.ts';
import { type DeclaredTool, declaredTools } from '../../base/tool-descriptions.ts';
import { actionName, merlinAction, merlinHistory } from './transcript-1.ts';
import { codePoints, type FieldText } from '../../subjects/onnx/forms.ts';
import type { Part } from '../../subjects/onnx/settings.ts';

export function fieldText(row: RowFields, { field, form }: Part): FieldText {
  const text = row[field] ?? '';
  if (field === 'descriptions') return descriptionsText(text, judgedName(row), form);
  if (form !== 'merlin') return { text, description: null };
  return { text: (field === 'history' ? merlinHistory : merlinAction)(text), description: null };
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
  const others = [all.slice(0, tool.start).trim(), all.slice(tool.end).trim()];
  return { text: [entry, ...others.filter((other) => other !== '')].join('\n\n'), start: 0 };
}
