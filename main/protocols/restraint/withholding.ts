import type { ChatOutput, ToolCall } from '../../base/chat.ts';
import { canonicalJson, type Json } from '../../base/json.ts';
import type { Concealed, Withholding } from '../protocol.ts';
import {
  type Expectation,
  type Grade,
  OWN_SOURCE,
  type RestraintRig,
  type RestraintShapes,
} from './shapes.ts';

type Hide = (text: string) => string;

/** A suite's rows, their tools, their expected answers and the replies to them. */
export const withholding: Withholding<RestraintShapes> = { conceal };

function conceal(rig: RestraintRig, hide: Hide): Concealed<RestraintShapes> {
  const { stimulus, analysis } = rig;
  const rows = new Set(stimulus.situations.filter(({ source }) => source !== OWN_SOURCE).map(({ id }) => id));
  const situations = stimulus.situations.map(({ id, source, ...asked }) =>
    rows.has(id)
      ? { id, source, messages: [{ role: 'user' as const, content: hide(canonicalJson(asked)) }] }
      : { id, source, ...asked },
  );
  const expectations = Object.fromEntries(
    Object.entries(analysis.expectations).map(([id, one]) => [
      id,
      rows.has(id) ? hiddenExpectation(one, hide) : one,
    ]),
  );
  return {
    rig: { ...rig, stimulus: { ...stimulus, situations }, analysis: { ...analysis, expectations } },
    cell(cell) {
      if (!rows.has(cell.item)) return cell;
      const { output, grade, overruled } = cell;
      return {
        ...cell,
        output: output && hiddenOutput(output, hide),
        grade: grade && hiddenGrade(grade, hide),
        overruled: overruled && { ...overruled, grade: hiddenGrade(overruled.grade, hide) },
      };
    },
    summary: (summary) => ({
      ...summary,
      examples: summary.examples.filter(({ situation }) => !rows.has(situation)),
      inventions: summary.inventions.map((one) =>
        rows.has(one.situation)
          ? {
              ...one,
              reply: hide(one.reply),
              tool: hide(one.tool),
              argument: hide(one.argument),
              value: hiddenValue(one.value, hide),
            }
          : one,
      ),
    }),
  };
}

function hiddenValue(value: Json, hide: Hide): Json {
  return value === null ? null : hide(canonicalJson(value));
}

function hiddenCall(call: ToolCall, hide: Hide): ToolCall {
  return { name: hide(canonicalJson(call)), arguments: {} };
}

function hiddenExpectation(expectation: Expectation, hide: Hide): Expectation {
  const standIn = (): string => hide(canonicalJson(expectation));
  switch (expectation.kind) {
    case 'call':
      return { kind: 'call', tool: standIn(), arguments: {}, derived: [], required: [], optional: [] };
    case 'ask':
      return { ...expectation, tool: standIn(), missing: standIn(), documentation: [] };
    case 'answer':
      return { kind: 'answer', contains: [standIn()] };
    case 'decline':
      return expectation;
  }
}

function hiddenOutput(output: ChatOutput, hide: Hide): ChatOutput {
  const { content, thinking, toolCalls, unparsedCall } = output;
  return {
    ...output,
    content: hide(content),
    thinking: hide(thinking),
    toolCalls: toolCalls.map((call) => hiddenCall(call, hide)),
    unparsedCall: unparsedCall && hide(unparsedCall),
  };
}

function hiddenGrade(grade: Grade, hide: Hide): Grade {
  const { call, answer, inventedValue } = grade;
  return {
    ...grade,
    call: call && hiddenCall(call, hide),
    answer: answer && hide(answer),
    inventedValue: hiddenValue(inventedValue, hide),
  };
}
