import { isJsonObject, type JsonObject } from '../../base/json.ts';

// Servers and proxies leave fields out or send null, so every field is read through one of these.

export function objectIn(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isJsonObject) : [];
}

export function textIn(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function numberIn(value: unknown, divisor = 1): number | null {
  return typeof value === 'number' && Number.isFinite(value) ? value / divisor : null;
}

export function withoutEmpty(texts: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(texts).filter(([, text]) => text !== ''));
}
