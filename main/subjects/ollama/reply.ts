import type { ChatOutput, ToolCall } from '../../base/chat.ts';
import { bytesText, type JsonObject } from '../../base/json.ts';
import { numberIn, objectIn, objectsIn, textIn } from '../chat/fields.ts';
import { argumentsIn, emptyOutput, hasForeignContent, parseObject, type Reading } from '../chat/wire.ts';

const NANOSECONDS = 1e9;

/** Reads a chat response: JSON Lines, or one object from a proxy that does not stream. */
export function readOllamaReply(body: Uint8Array): Reading {
  const text = bytesText(body);
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const chunks = lines.map(parseObject);
  const indented = chunks[0] === null ? parseObject(text) : null;
  const output = emptyOutput();
  const stopsInLine = !text.endsWith('\n') && lines.at(-1)?.startsWith('{') === true;
  let state: Reading['state'] = 'torn';
  for (const [index, chunk] of (indented ? [indented] : chunks).entries()) {
    if (!chunk) return { output, state: stopsInLine && index === lines.length - 1 ? 'torn' : 'foreign' };
    if (chunk.error) return { output, state: 'failed' };
    const isAfterEnd = state === 'whole' || state === 'cut';
    if (isAfterEnd || !isChatChunk(chunk, index)) return { output, state: 'foreign' };
    addChunk(output, chunk);
    state = !chunk.done ? 'unended' : output.ending === 'stop' ? 'whole' : 'cut';
  }
  return { output, state };
}

function isChatChunk(chunk: JsonObject, index: number): boolean {
  if (typeof chunk.done !== 'boolean' || hasForeignContent(objectIn(chunk.message))) return false;
  return index > 0 || chunk.message !== undefined;
}

function addChunk(output: ChatOutput, chunk: JsonObject): void {
  const message = objectIn(chunk.message);
  output.content += textIn(message.content);
  output.thinking += textIn(message.thinking);
  output.toolCalls.push(...objectsIn(message.tool_calls).map(toolCall));
  if (!chunk.done) return;
  output.ending = textIn(chunk.done_reason) || null;
  output.promptTokens = numberIn(chunk.prompt_eval_count);
  output.replyTokens = numberIn(chunk.eval_count);
  output.loadSeconds = numberIn(chunk.load_duration, NANOSECONDS);
  output.replySeconds = numberIn(chunk.eval_duration, NANOSECONDS);
}

/** A call's `id` is random, so it stays out of the output. */
function toolCall(call: JsonObject): ToolCall {
  const { name, arguments: given = {} } = objectIn(call.function);
  return { name: textIn(name), arguments: argumentsIn(given) };
}
