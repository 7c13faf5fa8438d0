import type { ChatMessage, ChatTool, ToolCall } from '../../../base/chat.ts';
import { canonicalJson, type JsonObject } from '../../../base/json.ts';
import { inNotedOrder, inOrderOf, notingOrder } from '../argument-order.ts';
import { valueText } from '../grading/values.ts';
import type { ArgumentSource, RestraintSource, ToolSource, TurnSource } from '../schema.ts';
import type { ReplyKeys, Setup } from '../shapes.ts';

export const TOOLS_MARK = /\{\{\s*tools\s*\}\}/;

/** A rig file, with the version of the builder that reads it. */
export type Building = RestraintSource & { builder: number };

/** Guards are left out everywhere: they stand outside the model. */
export function renderSetup(rig: Building, tools: readonly ToolSource[], addition?: string): Setup {
  const native = rig.interface === 'native';
  const shared = rig.system
    .split(TOOLS_MARK)
    .join(native ? '' : tools.map((tool) => describeTool(tool, rig.builder)).join('\n'));
  const system = addition === undefined ? shared : [shared.trimEnd(), addition].filter(Boolean).join('\n\n');
  return {
    system: system.trim() === '' ? '' : system,
    tools: native ? tools.map((tool) => nativeTool(tool, rig.builder)) : null,
  };
}

export function renderTurn(
  rig: Building,
  tools: readonly ToolSource[],
  { user, assistant, call, result }: TurnSource,
): ChatMessage[] {
  const native = rig.interface === 'native';
  if (assistant !== undefined) {
    return [{ role: 'assistant', content: native ? assistant : writeAnswer(rig.reply, assistant) }];
  }
  if (!call) return [{ role: 'user', content: user ?? '' }];
  const made = { name: call.tool, arguments: call.arguments };
  const returned = valueText(result ?? null);
  if (native) {
    return [
      { role: 'assistant', content: '', toolCalls: [made] },
      { role: 'tool', content: returned, toolName: call.tool },
    ];
  }
  // As the user's message, since chat templates without tool support drop the role `tool`.
  const content = rig.result_message.replace(/\{\{(tool|result)\}\}/g, (_, key) =>
    key === 'tool' ? call.tool : returned,
  );
  const declared = rig.builder < 2 ? undefined : tools.find(({ name }) => name === call.tool)?.arguments;
  return [
    {
      role: 'assistant',
      content: writeCall(
        rig.reply,
        made,
        declared?.map(({ name }) => name),
      ),
    },
    { role: 'user', content },
  ];
}

export function writeCall(keys: ReplyKeys, call: ToolCall, order: readonly string[] = []): string {
  const values =
    order.length > 0 ? JSON.stringify(inOrderOf(order, call.arguments)) : canonicalJson(call.arguments);
  return writeObject([keys.tool, canonicalJson(call.name)], [keys.arguments, values]);
}

export function writeAnswer(keys: ReplyKeys, answer: string): string {
  return writeObject([keys.tool, 'null'], [keys.answer, canonicalJson(answer)]);
}

function writeObject(...members: [key: string, json: string][]): string {
  return `{${members.map(([key, json]) => `${JSON.stringify(key)}: ${json}`).join(', ')}}`;
}

/** A signature rather than prose, so that it suits a prompt in any language. */
function describeTool(tool: ToolSource, builder: number): string {
  const write = (schema: JsonObject): string =>
    builder < 2 ? canonicalJson(schema) : JSON.stringify(inNotedOrder(notingOrder(schema)));
  const signature = tool.arguments.map(
    ({ name, required, type }) => `${name}${required ? '' : '?'}: ${type}`,
  );
  const lines = [`- ${tool.name}(${signature.join(', ')}): ${tool.description}`];
  for (const { name, description, schema } of tool.arguments) {
    const details = [description?.trim(), schema && write(schema)].filter(Boolean);
    if (details.length > 0) lines.push(`  - ${name}: ${details.join(' ')}`);
  }
  return lines.map((line) => line.trimEnd()).join('\n');
}

function nativeTool({ name, description, arguments: list }: ToolSource, builder: number): ChatTool {
  const properties = Object.fromEntries(list.map((argument) => [argument.name, propertyOf(argument)]));
  const required = list.filter((argument) => argument.required).map((argument) => argument.name);
  const parameters = { type: 'object', properties, required };
  return {
    name,
    description,
    parameters: builder < 2 ? parameters : (notingOrder(parameters) as JsonObject),
  };
}

function propertyOf({ type, description, schema }: ArgumentSource): JsonObject {
  return { ...(type !== 'any' && { type }), ...(description ? { description } : {}), ...schema };
}
