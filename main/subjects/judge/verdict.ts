import { RE2JS } from 're2js';
import { finalAnswer } from '../../base/final-answer/index.ts';
import { partReasoning } from '../../base/reasoning.ts';
import { plainWords, type Side, verdictReader } from './reader.ts';

export interface Verdicts {
  positive: string[];
  negative: string[];
  /** RE2. The first group of its last match, or else that match, is the verdict. */
  pattern?: string;
}

/** 1, 0, or null if the reply gives no clear verdict. */
export function verdictIn(
  content: string,
  { positive, negative, pattern }: Verdicts,
  part = partReasoning,
): Side | null {
  const { said } = part(content);
  if (pattern === undefined) return finalAnswer(said, (text) => verdictReader(text, positive, negative));
  const matcher = RE2JS.compile(pattern).matcher(said);
  let last = '';
  while (matcher.find()) last = matcher.group(Math.min(1, matcher.groupCount())) ?? '';
  const gives = (side: string[]): boolean => side.some((word) => plainWords(word) === plainWords(last));
  return gives(positive) ? 1 : gives(negative) ? 0 : null;
}

/** Whether a reply is one of the rig's words and nothing else, so that it holds nothing of its row. */
export function isBareVerdict(content: string, { positive, negative }: Verdicts): boolean {
  return [...positive, ...negative].some((word) => plainWords(word) === plainWords(content));
}
