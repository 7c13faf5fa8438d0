import type { ChatOutput } from '../../base/chat.ts';
import { bytesText, type JsonObject } from '../../base/json.ts';
import { numberIn, objectIn, objectsIn, textIn } from '../chat/fields.ts';
import { argumentsIn, emptyOutput, hasForeignContent, parseObject, type Reading } from '../chat/wire.ts';

const OWN_ENDINGS = ['stop', 'tool_calls', 'eos_token'];

/** Calls arrive in pieces, which their `index` joins. */
type CallPieces = Map<number, { name: string; text: string }>;

/** Reads a chat completion: server-sent events, or one object from a server that does not stream. */
export function readCompletion(body: Uint8Array): Reading {
  const text = bytesText(body);
  const isStream = /^(data|error):/m.test(text);
  const chunks = isStream ? events(text) : [parseObject(text)];
  const output = emptyOutput();
  const calls: CallPieces = new Map();
  for (const [index, chunk] of chunks.entries()) {
    const isTorn = isStream ? index === chunks.length - 1 && !text.endsWith('\n') : text === '';
    if (!chunk) return { output, state: isTorn ? 'torn' : 'foreign' };
    if (chunk.error) return { output, state: 'failed' };
    if (!addChunk(output, calls, chunk)) return { output, state: 'foreign' };
  }
  output.toolCalls = [...calls.values()].map(({ name, text }) => ({ name, arguments: argumentsIn(text) }));
  if (output.ending === null) return { output, state: isStream ? 'torn' : 'foreign' };
  // vLLM's words for a request that the server itself ended.
  if (['abort', 'error'].includes(output.ending)) return { output, state: 'failed' };
  return { output, state: OWN_ENDINGS.includes(output.ending) ? 'whole' : 'cut' };
}

function events(text: string): (JsonObject | null)[] {
  return text.split(/\r?\n/).flatMap((line) => {
    if (line.startsWith('error:')) return [{ error: line }];
    const data = line.startsWith('data:') ? line.slice('data:'.length).trim() : '';
    return data === '' || data === '[DONE]' ? [] : [parseObject(data)];
  });
}

/** False for a chunk of another format. */
function addChunk(output: ChatOutput, calls: CallPieces, chunk: JsonObject): boolean {
  const choice = objectsIn(chunk.choices)[0] ?? {};
  const message = objectIn(choice.delta ?? choice.message);
  if (hasForeignContent(message) || choice.text !== undefined) return false;
  output.content += textIn(message.content);
  output.thinking += textIn(message.reasoning_content) || textIn(message.reasoning);
  for (const piece of objectsIn(message.tool_calls)) addCallPiece(calls, piece);
  output.ending = textIn(choice.finish_reason) || output.ending;
  const usage = objectIn(chunk.usage);
  output.promptTokens = numberIn(usage.prompt_tokens) ?? output.promptTokens;
  output.replyTokens = numberIn(usage.completion_tokens) ?? output.replyTokens;
  output.replySeconds = numberIn(objectIn(chunk.timings).predicted_ms, 1000) ?? output.replySeconds;
  return true;
}

function addCallPiece(calls: CallPieces, piece: JsonObject): void {
  const { name, arguments: given } = objectIn(piece.function);
  const index = numberIn(piece.index) ?? (name ? calls.size : calls.size - 1);
  const call = calls.get(index) ?? { name: '', text: '' };
  const text = typeof given === 'string' ? given : given ? JSON.stringify(argumentsIn(given)) : '';
  calls.set(index, { name: call.name || textIn(name), text: call.text + text });
}
