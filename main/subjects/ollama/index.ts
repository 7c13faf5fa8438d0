import type { ChatInput, ChatOutput } from '../../base/chat.ts';
import { withoutCredentials } from '../chat/connection.ts';
import type { OllamaSettings } from '../chat/settings.ts';
import { isSameRequest, statusOfState } from '../chat/wire.ts';
import type { Driver } from '../driver.ts';
import { ollamaUrl } from './host.ts';
import { chatRequest } from './request.ts';
import { openOllama } from './session.ts';

/** A language model on an Ollama server. */
export const ollama: Driver<OllamaSettings, ChatInput, ChatOutput> = {
  decode: (response, _settings, rules) => rules.readOllamaReply(response).output,
  statusOf: (response, _settings, rules) => statusOfState(rules.readOllamaReply(response).state),
  asks: (request, { model }, input) => isSameRequest(request, JSON.stringify(chatRequest(model, input))),
  mayQuote: () => true,
  server: (_subject, { host }) => withoutCredentials(ollamaUrl(host)),
  open: ({ name, settings }, context) => openOllama(name, settings.model, context),
};
