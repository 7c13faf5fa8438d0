import type { ChatTool } from '../../../base/chat.ts';
import type { JsonObject } from '../../../base/json.ts';
import { inNotedOrder, notingOrder } from './argument-order.ts';
import type { ToolSource, ArgumentSource } from './schema.ts';
import type { Interface } from './shapes.ts';
export const TOOLS_MARK = /\{\{\s*tools\s*\}\}/;

export function withTools(system: string, tools: readonly ToolSource[], via: Interface): string {
  return system.split(TOOLS_MARK).join(via === 'native' ? '' : tools.map(describeTool).join('\n'));
}

/** Sent as the user's message, since chat templates without tool support drop the role `tool`. */
export function resultMessage(template: string, tool: string, result: string): string {
  return template.replace(/\{\{(tool|result)\}\}/g, (_, key) => (key === 'tool' ? tool : result));
}

/** A signature rather than prose, so that it suits a prompt in any language. */
function describeTool(tool: ToolSource): string {
  const write = (schema: JsonObject): string => JSON.stringify(inNotedOrder(notingOrder(schema)));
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

export function nativeTool(tool: ToolSource): ChatTool {
  const { name, description } = tool;
  return { name, description, parameters: notingOrder(parametersOf(tool)) as JsonObject };
}

/** The JSON Schema of its arguments. */
export function parametersOf({ arguments: list }: ToolSource): JsonObject {
  const properties = Object.fromEntries(list.map((argument) => [argument.name, propertyOf(argument)]));
  const required = list.filter((argument) => argument.required).map((argument) => argument.name);
  return { type: 'object', properties, required };
}

function propertyOf({ type, description, schema }: ArgumentSource): JsonObject {
  return { ...(type !== 'any' && { type }), ...(description ? { description } : {}), ...schema };
}
