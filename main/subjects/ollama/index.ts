import type { ChatInput, ChatOutput } from '../../base/chat.ts';
import type { OllamaSettings } from '../../protocols/chat/models.ts';
import { withoutCredentials } from '../chat/connection.ts';
import type { Driver } from '../driver.ts';
import { ollamaUrl } from './host.ts';
import { readOllamaReply } from './reply.ts';
import { openOllama } from './session.ts';

/** A language model on an Ollama server. */
export const ollama: Driver<OllamaSettings, ChatInput, ChatOutput> = {
  decode: (response, _settings, grader) => readOllamaReply(response, grader).output,
  server: (_subject, { host }) => withoutCredentials(ollamaUrl(host)),
  open: ({ name, settings }, context) => openOllama(name, settings.model, context),
};
