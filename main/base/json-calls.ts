/** Tool calls and their results as JSON, in the shapes of OpenAI, Anthropic, Gemini, Ollama, MCP and LangChain. */
import { isJsonObject, type Json, type JsonObject } from './json.ts';

export interface JsonStep {
  tool?: string;
  /** The arguments as JSON text, or as the text that stood in their place. */
  input?: string;
  observation?: string;
}

const NAME_KEYS = ['name', 'tool', 'tool_name', 'toolName', 'function', 'action'];
const ARGUMENT_KEYS = ['arguments', 'args', 'input', 'parameters', 'params', 'action_input', 'tool_input'];
const RESULT_KEYS = ['observation', 'result', 'output', 'response'];
/** These hold calls, results or messages. */
const WRAPPERS = [
  'messages',
  'tool_calls',
  'tool_call',
  'function_call',
  'functionCall',
  'function',
  'parts',
  'content',
];

/** Null unless the text is JSON, or JSON Lines, that holds a call. */
export function jsonSteps(text: string): JsonStep[] | null {
  const bare = text.trim().replace(/^(?:```\w*|<tool_call>)\s*|(?:```|<\/tool_call>)$/g, '');
  if (!/^[[{]/.test(bare)) return null;
  const steps: JsonStep[] = [];
  const open: { step: JsonStep; id: Json | undefined }[] = [];

  function answer(result: Json | undefined, id: Json | undefined): void {
    const [call] = open.splice(
      Math.max(
        0,
        open.findIndex((one) => textOf(one.id) === textOf(id)),
      ),
      1,
    );
    if (call) call.step.observation = textOf(result);
    else steps.push({ observation: textOf(result) });
  }

  function walk(value: Json | undefined): void {
    if (Array.isArray(value)) return value.forEach(walk);
    if (!isJsonObject(value)) return;
    if (value.role === 'tool' || value.role === 'function') return answer(value.content, value.tool_call_id);
    if (value.type === 'tool_result') return answer(value.content, value.tool_use_id);
    if (value.type === 'function_call_output') return answer(value.output, value.call_id);
    if (isJsonObject(value.functionResponse)) return answer(value.functionResponse.response, undefined);
    const step = callIn(value);
    if (!step) return WRAPPERS.forEach((key) => walk(value[key]));
    steps.push(step);
    if (step.observation === undefined) open.push({ step, id: value.call_id ?? value.id });
  }

  walk(parsed(bare) ?? bare.split('\n').map(parsed));
  return steps.some(({ tool }) => tool !== undefined) ? steps : null;
}

function callIn(outer: JsonObject): JsonStep | null {
  const inner = outer.method === 'tools/call' ? outer.params : outer.function;
  const call = isJsonObject(inner) ? inner : outer;
  const first = (keys: readonly string[]): Json | undefined =>
    keys.map((key) => call[key]).find((one) => one !== undefined);
  const tool = NAME_KEYS.map((key) => call[key]).find((one) => typeof one === 'string');
  const [given, result] = [first(ARGUMENT_KEYS), first(RESULT_KEYS)];
  // A message has a `name` too, and so has many a record.
  const isCall = given !== undefined || call !== outer || Object.keys(call).length === 1 || 'tool' in call;
  if (tool === undefined || !isCall || 'role' in call) return null;
  return {
    tool,
    ...(given !== undefined && { input: textOf(given) }),
    ...(result !== undefined && { observation: textOf(result) }),
  };
}

function textOf(value: Json | undefined): string {
  if (typeof value === 'string') return value;
  const isBlocks =
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((one) => isJsonObject(one) && one.type === 'text');
  return isBlocks
    ? value.map((block) => textOf((block as JsonObject).text)).join('\n')
    : JSON.stringify(value ?? null);
}

/** Numbers keep their spelling, as 10.0 and 10 are different tokens. */
function parsed(text: string): Json {
  const { rawJSON } = JSON as unknown as { rawJSON: (source: string) => unknown };
  const revive = (_key: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === 'number' && context?.source ? rawJSON(context.source) : value;
  try {
    return JSON.parse(text, revive) as Json;
  } catch {
    return null;
  }
}
