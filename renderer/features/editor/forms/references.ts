import type { RigPath } from '../../../../main/base/findings.ts';
import { isJsonObject, type JsonObject } from '../../../../main/base/json.ts';
import { distinct } from '../../../../main/base/lists.ts';
import type { FieldForm } from '../../../../main/document/form.ts';
import type { RigKey } from '../../../../main/rig/json-schema.ts';
import type { Edit } from '../yaml/edit.ts';
import { valueAt } from '../yaml/outline.ts';
import { textOf } from './form.ts';

/** The places that a pattern such as `gate.*` stands for. */
function placesOf(rig: JsonObject, pattern: string, from: RigPath = []): RigPath[] {
  const step = (path: RigPath, key: string): RigPath[] => {
    const value = valueAt(rig, path);
    if (key !== '*') return [[...path, key]];
    return Array.isArray(value) ? value.map((_, index) => [...path, index]) : [];
  };
  return pattern.split('.').reduce((paths, key) => paths.flatMap((path) => step(path, key)), [from]);
}

function naming(rig: JsonObject, patterns: readonly string[], name: string, from?: RigPath): RigPath[] {
  return patterns
    .flatMap((pattern) => placesOf(rig, pattern, from))
    .filter((path) => valueAt(rig, path) === name);
}

/** The patterns of the places whose form fits. In a list of names, those are its items. */
function patternsOf(keys: readonly RigKey[], fits: (form: FieldForm) => unknown): string[] {
  return keys.flatMap(({ path, form, types }) =>
    form && fits(form) ? [types.includes('array') ? `${path}.*` : path] : [],
  );
}

export function namesOfAll(rig: JsonObject, keys: readonly RigKey[], what: string): string[] {
  const places = patternsOf(keys, ({ names }) => names === what).flatMap((pattern) => placesOf(rig, pattern));
  // What stands deeper belongs to one item, such as a situation's own tools.
  return distinct(places.filter(({ length }) => length === 3).map((path) => textOf(valueAt(rig, path))));
}

/** None where two bear the name, as the references may mean the other. */
function references(rig: JsonObject, keys: readonly RigKey[], what: string, name: string): RigPath[] {
  const used = patternsOf(keys, ({ refers, mentions }) => (refers ?? mentions) === what);
  return naming(
    rig,
    patternsOf(keys, ({ names }) => names === what),
    name,
  ).length === 1
    ? naming(rig, used, name)
    : [];
}

export function renaming(
  rig: JsonObject,
  keys: readonly RigKey[],
  what: string,
): (before: string, after: string) => Edit[] {
  return (before, after) => references(rig, keys, what, before).map((path) => [path, after]);
}

/** Removes the items that go with a thing, such as a situation's self-tests. The last first, so that indices hold. */
export function forgetting(rig: JsonObject, keys: readonly RigKey[], what: string): (name: string) => Edit[] {
  const attached = keys.filter(({ form }) => form?.names ?? form?.goesWithIt);
  return (name) =>
    references(rig, attached, what, name)
      .toReversed()
      .map((path) => [path.slice(0, path.findLastIndex((step) => typeof step === 'number') + 1), undefined]);
}

export function renamingArgument(
  rig: JsonObject,
  keys: readonly RigKey[],
  tool: string,
): (before: string, after: string) => Edit[] {
  return (before, after) =>
    references(rig, keys, 'tool', tool)
      .filter((path) => path.at(-1) === 'tool' && before !== after)
      .flatMap((path): Edit[] => {
        const call = path.slice(0, -1);
        const given = valueAt(rig, [...call, 'arguments']);
        const named = naming(rig, ['missing', 'derived.*'], before, call).map((place): Edit => [
          place,
          after,
        ]);
        if (!isJsonObject(given) || !Object.hasOwn(given, before) || Object.hasOwn(given, after))
          return named;
        return [
          ...named,
          [[...call, 'arguments', after], given[before]],
          [[...call, 'arguments', before], undefined],
        ];
      });
}
