/** How the chunks of a stream fit the server's count of tokens. */
import type { ChatOutput } from '../../base/chat.ts';
import { sum } from '../../base/lists.ts';

/** What a clock may miss and still give a speed: the end token and its like, and a share of the rest. */
const MISSED = { tokens: 3, share: 0.1 };
/** A word, up to three digits, or any other character. */
const LIKELY_TOKEN = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]+|\d{1,3}|\S/gu;

export function isNegligible(missed: number, tokens: number): boolean {
  return missed <= Math.max(MISSED.tokens, MISSED.share * tokens);
}

function likelyTokens(chunk: string): number {
  return chunk.match(LIKELY_TOKEN)?.length ?? 1;
}

/** Notes on `output` if many tokens were in no chunk, or in the first: they were written before the clock began. */
export function noteUnstreamed(output: ChatOutput, chunks: readonly string[], hidden = 0): void {
  const { replyTokens: tokens } = output;
  if (!tokens) return;
  const sizes = chunks.map(likelyTokens);
  const seen = Math.min(sum(sizes), tokens - hidden);
  const inFirst = (sizes[0] ?? 0) * Math.min(1, seen / (sum(sizes) || 1));
  if (!isNegligible(tokens - seen + Math.max(0, inFirst - 1), tokens)) output.unstreamed = true;
}

/** Under `format`, Ollama ends its request when the reasoning does, makes a second one, and counts only that. */
export function noteUncountedReasoning(output: ChatOutput, chunks: readonly string[]): void {
  const { thinking, content, replyTokens: counted } = output;
  if (thinking === '' || counted === null) return;
  // A chunk has at least one token, and so has a word.
  const words = /^\s*[[{]/.test(content) ? (thinking.match(/\S+/g)?.length ?? 0) : 0;
  if (Math.max(chunks.length, words) > counted)
    Object.assign(output, { timedTokens: counted, replyTokens: null });
}
