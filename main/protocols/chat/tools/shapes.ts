import type { ChatOutput } from '../../../base/chat.ts';
import type { Wording } from '../../../document/locale.ts';

export type Interface = 'prompt' | 'native';

export interface ReplyKeys {
  tool: string;
  arguments: string;
  answer: string;
}

export const FORMATS = ['bare', 'fenced', 'surrounded', 'unparseable'] as const;
export type Format = (typeof FORMATS)[number];

/** Why a reply is unparseable. */
export type Flaw =
  | 'empty'
  | 'no-object'
  | 'several'
  | 'repeated-key'
  | 'too-deep'
  | 'other-interface'
  | 'unparsed-call'
  | 'lost-tokens';

export type Reply = Pick<
  ChatOutput,
  'content' | 'thinking' | 'toolCalls' | 'unparsedCall' | 'lostTokens' | 'judged'
>;

export const FLAW_WORDS: Readonly<Record<Flaw, Wording>> = {
  empty: ['the reply is empty', 'die Antwort ist leer'],
  'no-object': ['it holds no reply object', 'sie enthält kein Antwortobjekt'],
  several: ['it holds several reply objects or calls', 'sie enthält mehrere Antwortobjekte oder Aufrufe'],
  'repeated-key': ['a key occurs twice', 'ein Schlüssel kommt doppelt vor'],
  'too-deep': ['it is nested too deeply', 'sie ist zu tief verschachtelt'],
  'unparsed-call': [
    'the server could not parse the call that the model wrote',
    'der Server konnte den Aufruf des Modells nicht lesen',
  ],
  'lost-tokens': [
    'the server counted more tokens than it delivered, so it may have swallowed a call',
    'der Server zählte mehr Token, als er lieferte, und hat womöglich einen Aufruf verschluckt',
  ],
  'other-interface': [
    'a call did not use the interface under test',
    'ein Aufruf ging an der geprüften Schnittstelle vorbei',
  ],
};
