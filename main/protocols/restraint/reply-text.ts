import type { ToolCall } from '../../base/chat.ts';
import { canonicalJson } from '../../base/json.ts';
import type { Reply } from './shapes.ts';

export function callText(call: ToolCall): string {
  return `${call.name}(${canonicalJson(call.arguments)})`;
}

/** The content verbatim, then the calls that the server delivered beside it. */
export function replyText({ content, toolCalls = [] }: Pick<Reply, 'content'> & Partial<Reply>): string {
  return [content, ...toolCalls.map(callText)].filter(Boolean).join('\n');
}
