import type { ChatOutput, ChatTool } from '../../base/chat.ts';
import { isJsonObject, type Json, type JsonObject } from '../../base/json.ts';

/** What a response body with status 200 held. */
export interface Reading {
  output: ChatOutput;
  /**
   * `whole`: the model ended by itself. `cut`: a limit ended it. `unended`: well-formed, with no last
   * chunk. `torn`: it stops before or within a chunk. `failed`: it reports an error. `foreign`: no reply.
   */
  state: 'whole' | 'cut' | 'unended' | 'torn' | 'failed' | 'foreign';
}

export function emptyOutput(): ChatOutput {
  return {
    content: '',
    thinking: '',
    toolCalls: [],
    ending: null,
    promptTokens: null,
    replyTokens: null,
    loadSeconds: null,
    replySeconds: null,
  };
}

export function wireTools(tools: ChatTool[] | null): { type: 'function'; function: ChatTool }[] | undefined {
  return tools?.map((tool) => ({ type: 'function', function: tool }));
}

export function parseObject(text: string): JsonObject | null {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : null;
  } catch {
    return null;
  }
}

/** Arguments that came as JSON text. Anything but an object stays as the model wrote it. */
export function argumentsIn(text: string): Json {
  return text.trim() === '' ? {} : (parseObject(text) ?? text);
}

/** A message whose content is neither text nor absent is of a format that would be misread as empty. */
export function hasForeignContent(message: JsonObject): boolean {
  return typeof (message.content ?? '') !== 'string';
}
