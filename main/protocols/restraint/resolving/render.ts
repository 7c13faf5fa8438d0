import type { ChatMessage, ChatTool, ToolCall } from '../../../base/chat.ts';
import { canonicalJson, type JsonObject } from '../../../base/json.ts';
import { valueText } from '../grading/values.ts';
import type { ArgumentSource, RestraintSource, ToolSource, TurnSource } from '../schema.ts';
import type { ReplyKeys, Setup } from '../shapes.ts';

export const TOOLS_MARK = /\{\{\s*tools\s*\}\}/;

/** Guards are left out everywhere: they stand outside the model. */
export function renderSetup(rig: RestraintSource, tools: readonly ToolSource[], addition?: string): Setup {
  const native = rig.interface === 'native';
  const shared = rig.system.split(TOOLS_MARK).join(native ? '' : tools.map(describeTool).join('\n'));
  const system = addition === undefined ? shared : [shared.trimEnd(), addition].filter(Boolean).join('\n\n');
  return { system: system.trim() === '' ? '' : system, tools: native ? tools.map(nativeTool) : null };
}

export function renderTurn(
  rig: RestraintSource,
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
  return [
    { role: 'assistant', content: writeCall(rig.reply, made) },
    { role: 'user', content },
  ];
}

export function writeCall(keys: ReplyKeys, call: ToolCall): string {
  return writeObject([keys.tool, call.name], [keys.arguments, call.arguments]);
}

export function writeAnswer(keys: ReplyKeys, answer: string): string {
  return writeObject([keys.tool, null], [keys.answer, answer]);
}

function writeObject(...members: [key: string, value: unknown][]): string {
  return `{${members.map(([key, value]) => `${JSON.stringify(key)}: ${canonicalJson(value)}`).join(', ')}}`;
}

/** A signature rather than prose, so that it suits a prompt in any language. */
function describeTool(tool: ToolSource): string {
  const signature = tool.arguments.map(
    ({ name, required, type }) => `${name}${required ? '' : '?'}: ${type}`,
  );
  const lines = [`- ${tool.name}(${signature.join(', ')}): ${tool.description}`];
  for (const { name, description, schema } of tool.arguments) {
    const details = [description?.trim(), schema && canonicalJson(schema)].filter(Boolean);
    if (details.length > 0) lines.push(`  - ${name}: ${details.join(' ')}`);
  }
  return lines.map((line) => line.trimEnd()).join('\n');
}

function nativeTool({ name, description, arguments: list }: ToolSource): ChatTool {
  const properties = Object.fromEntries(list.map((argument) => [argument.name, propertyOf(argument)]));
  const required = list.filter((argument) => argument.required).map((argument) => argument.name);
  return { name, description, parameters: { type: 'object', properties, required } };
}

function propertyOf({ type, description, schema }: ArgumentSource): JsonObject {
  return { ...(type !== 'any' && { type }), ...(description ? { description } : {}), ...schema };
}
