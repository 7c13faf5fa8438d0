import type { ChatOutput, ToolCall } from '../../base/chat.ts';
import { canonicalJson } from '../../base/json.ts';

export function callText(call: ToolCall): string {
  return `${call.name}(${canonicalJson(call.arguments)})`;
}

/** The content verbatim, then the calls that the server delivered or failed to parse. */
export function replyText({
  content,
  toolCalls = [],
  unparsedCall,
}: Pick<ChatOutput, 'content'> & Partial<ChatOutput>): string {
  return [content, ...toolCalls.map(callText), unparsedCall].filter(Boolean).join('\n');
}
