import type { ChatMessage, ToolCall } from '../../../base/chat.ts';
import { canonicalJson } from '../../../base/json.ts';
import { inOrderOf } from '../../chat/tools/argument-order.ts';
import { valueText } from '../../../base/json.ts';
import { nativeTool, resultMessage, withTools } from '../../chat/tools/render.ts';
import type { RestraintSource, TurnSource } from '../schema.ts';
import type { ToolSource } from '../../chat/tools/schema.ts';
import type { Setup } from '../shapes.ts';
import type { ReplyKeys } from '../../chat/tools/shapes.ts';

/** How a rig file's tools and turns become messages. */
export const RENDERING = { setup: renderSetup, turn: renderTurn };

export type Building = RestraintSource & { render: typeof RENDERING };

/** Guards are left out everywhere: they stand outside the model. */
function renderSetup(rig: RestraintSource, tools: readonly ToolSource[], addition?: string): Setup {
  const native = rig.interface === 'native';
  const shared = withTools(rig.system, tools, rig.interface);
  const system = addition === undefined ? shared : [shared.trimEnd(), addition].filter(Boolean).join('\n\n');
  return {
    system: system.trim() === '' ? '' : system,
    tools: native ? tools.map(nativeTool) : null,
  };
}

function renderTurn(
  rig: RestraintSource,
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
  const content = resultMessage(rig.result_message, call.tool, returned);
  const declared = tools.find(({ name }) => name === call.tool)?.arguments;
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
