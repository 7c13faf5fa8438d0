import type { CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import type { RigKey } from '../../../../main/rig/json-schema.ts';
import { keyPath, keysBelow, parseRig, pathAt } from './outline.ts';

/** Offers the keys and the values that the schema allows at the cursor. */
export function completeRig(context: CompletionContext, keys: readonly RigKey[]): CompletionResult | null {
  const word = context.matchBefore(/[\w.-]*/);
  if (!word || (!context.explicit && !/\w/.test(word.text))) return null;
  const text = context.state.doc.toString();
  const before = text.slice(context.state.doc.lineAt(word.from).from, word.from);
  if (before.includes('#')) return null;
  // Half-typed YAML does not parse, so the place is found with a stand-in.
  const pathWith = (standIn: string): string =>
    keyPath(pathAt(parseRig(text.slice(0, word.from) + standIn + text.slice(word.to)), word.from));

  const asValue = pathWith('x');
  const choices = /[:,[-]\s*$/.test(before) ? (keys.find(({ path }) => path === asValue)?.choices ?? []) : [];
  const asKey = /(?:^|[{,-])\s*$/.test(before) ? /^(?:(.*)\.)?x$/.exec(pathWith('x: x')) : null;
  const options = [
    ...choices.map((choice) => ({ label: String(choice) })),
    ...(asKey ? keysBelow(keys, asKey[1] ?? '') : []).map(({ name, description }) => ({
      label: name,
      apply: `${name}: `,
      info: description || undefined,
    })),
  ];
  return { from: word.from, options, validFor: /^[\w.-]*$/ };
}
