import type { GenerationSource } from './generation.ts';

export interface OllamaSettings {
  model: string;
  generation?: GenerationSource;
}

export interface OpenaiSettings extends OllamaSettings {
  apiKeyEnv: string | null;
}
