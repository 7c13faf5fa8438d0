import { DEEPEST_JSON, parseModelJson, type ChatOutput, type ChatTool } from '../../base/chat.ts';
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

/** A call's arguments, as a value or as JSON text. Any text but that of an object stays as the model wrote it. */
export function argumentsIn(given: Json): Json {
  if (typeof given !== 'string') return isTooDeep(given) ? `(nested over ${DEEPEST_JSON} deep)` : given;
  if (given.trim() === '') return {};
  try {
    const parsed = parseModelJson(given);
    return isJsonObject(parsed) && !isTooDeep(parsed) ? parsed : given;
  } catch {
    return given;
  }
}

function isTooDeep(value: Json, depth = 1): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > DEEPEST_JSON || Object.values(value).some((part) => isTooDeep(part, depth + 1));
}

/** A message whose content is neither text nor absent is of a format that would be misread as empty. */
export function hasForeignContent(message: JsonObject): boolean {
  return typeof (message.content ?? '') !== 'string';
}
