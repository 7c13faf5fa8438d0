import { type Document, isAlias, isCollection, isMap, isNode, isScalar, parseDocument } from 'yaml';
import type { RigPath } from '../base/findings.ts';
import { type JsonObject, reached } from '../base/json.ts';
import { resolveGeneration } from '../subjects/chat/generation.ts';

/** The text of a sound rig in which no subject has less of either setting. All else stays as it was written. */
export function withBudget(text: string, least: { num_predict: number; num_ctx: number }): string {
  const parsed = (): Document => parseDocument(text, { merge: true, stringKeys: true });
  const valueAt = (path: RigPath): unknown => reached(parsed().toJS() as JsonObject, path.map(String));
  const below = (path: RigPath): RigPath[] => Object.keys(valueAt(path) ?? {}).map((key) => [...path, key]);
  // These hold the defaults, and the others only what they set.
  const bases = valueAt(['models']) ? [[]] : below(['subjects']).map((path) => [...path, 'judge']);
  const others = [...below(['models']), ...below(['settings']), ...below(['vary']).flatMap(below)];
  for (const owner of [...bases.filter(valueAt), ...others]) {
    for (const key of ['num_ctx', 'num_predict'] as const) {
      const path = [...owner, 'generation', key];
      const now = valueAt(path) ?? (others.includes(owner) ? Infinity : resolveGeneration()[key]);
      if (Number(now) < least[key]) text = assigned(text, parsed(), path, String(least[key]));
    }
  }
  return text;
}

function assigned(text: string, document: Document, path: RigPath, value: string): string {
  const [way, key] = [path.slice(0, -1), path.at(-1)];
  const parent = way.reduce<unknown>((node, step) => {
    const inner = isCollection(node) ? node.get(step, true) : undefined;
    return isAlias(inner) ? inner.resolve(document) : inner;
  }, document.contents);
  if (!isMap(parent) || parent.items.length === 0)
    return assigned(text, document, way, `{ ${key}: ${value} }`);
  const old = parent.get(key, true);
  if (isNode(old) && old.range) return text.slice(0, old.range[0]) + value + text.slice(old.range[1]);
  const keys = parent.items.map((pair) => pair.key).filter(isScalar);
  const start = (keys.find((one) => one.value === 'models') ?? keys[0])?.range?.[0] ?? 0;
  const indent = ' '.repeat(start - text.lastIndexOf('\n', start - 1) - 1);
  return `${text.slice(0, start)}${key}: ${value}${parent.flow ? ', ' : `\n${indent}`}${text.slice(start)}`;
}
