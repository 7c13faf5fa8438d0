/** How grader 2 read a server's reply. */
import type { DecodedResponse } from '../../subjects/chat/wire.ts';
import type { CallJoiner } from '../../subjects/openai/reply.ts';
import type { Rules } from '../../subjects/rules.ts';

const PARSER_ERROR =
  /^(?:error parsing tool call|failed to parse (?:JSON|XML|Laguna JSON tool call[ a-z]*): |XML syntax error on line|mismatched arg_key and arg_value counts|empty (?:function|Laguna tool call) name|Failed to parse input at pos|The model produced output that does not match the expected|Invalid diff: )/;

/** Pieces with one index were one call. */
const byIndex: CallJoiner = (calls, piece) => {
  const index = piece.index ?? (piece.name ? calls.length : calls.length - 1);
  return calls.find((call) => call.index === index) ?? { index, id: '', name: '', text: '' };
};

export function repliesOfGrader2(newer: Rules): Pick<Rules, 'readOllamaReply' | 'readCompletion'> {
  return {
    readOllamaReply: (body) => cutAt(['load', 'unload', 'error'], asGrader2(newer.readOllamaReply(body))),
    readCompletion: (body, limit) =>
      cutAt(['insufficient_system_resource'], asGrader2(newer.readCompletion(body, limit, byIndex))),
  };
}

/** It took these endings for a limit. */
function cutAt(endings: string[], { output, state }: DecodedResponse): DecodedResponse {
  return { output, state: state === 'failed' && endings.includes(output.ending ?? '') ? 'cut' : state };
}

/** It believed every count of tokens, and knew fewer errors of parsers. */
function asGrader2({ output: newer, state }: DecodedResponse): DecodedResponse {
  const { unstreamed: _unstreamed, thinkingKey: _key, timedTokens, unparsedCall, ...output } = newer;
  if (timedTokens !== undefined) output.replyTokens = timedTokens;
  if (unparsedCall === undefined) return { output, state };
  return PARSER_ERROR.test(unparsedCall)
    ? { output: { ...output, unparsedCall }, state }
    : { output, state: 'failed' };
}
