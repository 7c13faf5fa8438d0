/** What a model wrote and its server did not pass on. */
import type { ChatOutput } from '../../base/chat.ts';
import { count, sum } from '../../base/lists.ts';

// How the call parsers of llama.cpp and Ollama begin their errors. These speak only of the model's text.
const OF_LLAMA_CPP = [
  /Failed to parse input/,
  /The model produced output that does not match the expected/,
  /Invalid diff: /,
];
/** The parsers of Ministral, Qwen3-VL and Qwen3-Coder pass on the words of Go's readers. Ollama wraps its own faults. */
const OF_GO =
  /invalid character|unexpected end of JSON input|Value looks like object, but can't find closing/;
const OF_OLLAMA = [
  /error parsing tool call/,
  /failed to parse (?:JSON|XML|Laguna JSON tool call[ a-z]*): /,
  /mismatched arg_key and arg_value counts/,
  /incomplete GLM tool call/,
  /empty (?:function|Glimmer function|Laguna tool call) name/,
  /undeclared Glimmer function |parse Glimmer call to |Glimmer recipient /,
  /tool '[^]*' not found/,
  /llama-server returned invalid tool call arguments/,
  OF_GO,
  /json: cannot unmarshal \w+ into Go (?:value of type api\.ToolCall|struct field ToolCall)/,
  /XML syntax error on line|expected element type <function> but have /,
];
/** Ollama passes an error of llama.cpp on as Go prints it, or as the JSON that it got. */
const PASSED_ON = /(?:llama-server chat error: |\{"error":)[^]{0,100}?/;
const anyOf = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');
const PARSER_ERROR = new RegExp(
  `^(?:${anyOf(OF_OLLAMA)}|(?:${PASSED_ON.source})?(?:${anyOf(OF_LLAMA_CPP)}))`,
);

export function isParserError(message: string): boolean {
  return PARSER_ERROR.test(message);
}

/** Such words may be about any JSON, so they tell of a call only where tools were offered. */
export function namesNoCall(message = ''): boolean {
  return message.search(OF_GO) === 0;
}

/** Tokens that a server rightly keeps: the end token, and the marks around reasoning and channels. */
const MARKS = { plain: 8, withReasoning: 16, roughly: 20 };
/** A server now and then sends two tokens in one chunk. */
const MERGED_SHARE = 0.05;
const ONE_TOKEN = /^(?: ?[A-Za-z]{1,20}|\d{1,3}| ?[!-/:-@[-`{-~]{1,3}|\s)$/;

/** Few tokenizers need more: a token for two letters, and one for any other byte. */
export function mostTokens(text: string): number {
  const letters = text.match(/[A-Za-z]+/g) ?? [];
  const rest = text.replace(/ ?[A-Za-z]+/g, '');
  return sum(letters.map((word) => Math.ceil(word.length / 2))) + Buffer.byteLength(rest);
}

/**
 * Notes on `output` if the server counted clearly more tokens than its text chunks can hold. That is how a
 * swallowed call shows. Where a call was delivered, its own tokens are unknown.
 */
export function noteLostTokens(output: ChatOutput, chunks: readonly string[], counted: number | null): void {
  if (counted === null || output.toolCalls.length > 0) return;
  const isByToken =
    chunks.length > 2 && count(chunks, (chunk) => ONE_TOKEN.test(chunk)) >= 0.7 * chunks.length;
  const delivered = sum(chunks.map((chunk) => (isByToken && ONE_TOKEN.test(chunk) ? 1 : mostTokens(chunk))));
  const marks = !isByToken ? MARKS.roughly : output.thinking === '' ? MARKS.plain : MARKS.withReasoning;
  if (counted - delivered > marks + MERGED_SHARE * chunks.length) output.lostTokens = counted - delivered;
}
