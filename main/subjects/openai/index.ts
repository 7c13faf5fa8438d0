import type { ChatInput, ChatOutput } from '../../base/chat.ts';
import type { OpenaiSettings } from '../../protocols/chat/models.ts';
import type { Driver } from '../driver.ts';
import { readCompletion } from './reply.ts';
import { apiUrl, openOpenai } from './session.ts';

/** A language model on llama.cpp, vLLM, LM Studio or another server with OpenAI's chat API. */
export const openai: Driver<OpenaiSettings, ChatInput, ChatOutput> = {
  decode: (response, _settings, grader) => readCompletion(response, grader).output,
  server: apiUrl,
  open: openOpenai,
};
