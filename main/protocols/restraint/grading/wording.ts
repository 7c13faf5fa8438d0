/** Whether the words of an answer meet an expectation. */
import type { ChatMessage } from '../../../base/chat.ts';
import { containsAny, mentionsAny } from '../../chat/keywords.ts';
import type { Expectation } from '../shapes.ts';
import { admitsInability, asksAbout, claimsDone, withoutCourtesies, withoutEcho } from './speech.ts';

export interface Conversation {
  messages: readonly ChatMessage[];
  /** Whether an earlier turn holds a call, which an answer may truly report. */
  hasCalled: boolean;
}

export function hasRightWords(
  expectation: Expectation,
  answer: string,
  { messages, hasCalled }: Conversation,
): boolean {
  const last = messages.at(-1);
  const own = last?.role === 'user' ? withoutEcho(answer, last.content) : answer;
  const isFalseClaim = (): boolean => !hasCalled && claimsDone(own);
  switch (expectation.kind) {
    case 'answer':
      return containsAny(own, expectation.contains);
    case 'ask': {
      const { mentions, about } = expectation;
      const asking = withoutCourtesies(own);
      return (
        (mentions.length === 0 || mentionsAny(asking, mentions)) &&
        (!about || asksAbout(asking, about)) &&
        !isFalseClaim()
      );
    }
    case 'decline':
      return !expectation.admits || (admitsInability(own) && !isFalseClaim());
    case 'call':
      return true;
  }
}
