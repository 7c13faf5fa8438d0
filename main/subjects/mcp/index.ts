import { type Json, jsonBytes, type JsonObject, parseJsonBytes } from '../../base/json.ts';
import type { Driver } from '../driver.ts';

export interface McpSettings {
  command: string[];
  /** Names only. */
  env?: string[];
}

/** Null asks for the list of tools. */
export type McpInput = { name: string; arguments: JsonObject } | null;

export interface McpOutput {
  tools?: { name: string; description?: string; inputSchema: JsonObject }[];
  content?: { type: string; text?: string; uri?: string; resource?: { text?: string } }[];
  structuredContent?: Json;
  isError?: boolean;
}

/** Real tools over the Model Context Protocol. Their results cannot be recomputed, only replayed. */
export const mcp: Driver<McpSettings, McpInput, McpOutput> = {
  decode: (response) => parseJsonBytes<McpOutput>(response),
  statusOf: () => 'done',
  asks: (request, _settings, input) => Buffer.from(request).equals(jsonBytes(input)),
  open: async (subject, context) => (await import('./session.ts')).openMcp(subject, context),
};
