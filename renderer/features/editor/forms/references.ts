import type { RigPath } from '../../../../main/base/findings.ts';
import { isJsonObject, type JsonObject } from '../../../../main/base/json.ts';
import type { Edit } from '../yaml/edit.ts';
import { valueAt } from '../yaml/outline.ts';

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

/** Where a rig refers to things by their names, and where it gives them those. */
const REFERENCES = {
  situation: { named: ['situations.*.id', 'suites.*.name'], used: ['gate.*', 'selftest.*.situation'] },
  tool: {
    named: ['tools.*.name', 'situations.*.tools.*.name'],
    used: ['tools.*', 'call.tool', 'ask.tool', 'turns.*.call.tool'].map((place) => `situations.*.${place}`),
  },
  source: { named: ['data.*.source'], used: ['pools.*.sources.*', 'published.*.source'] },
  subject: { named: ['subjects.*.name'], used: ['published.*.subject'] },
} as const;

type Named = keyof typeof REFERENCES;

/** None where two bear the name, as the references may mean the other. */
function references(rig: JsonObject, what: Named, name: string): RigPath[] {
  const { named, used } = REFERENCES[what];
  return naming(rig, named, name).length === 1 ? naming(rig, used, name) : [];
}

export function renaming(rig: JsonObject, what: Named): (before: string, after: string) => Edit[] {
  return (before, after) => references(rig, what, before).map((path) => [path, after]);
}

/** Takes a situation out of the gate, and its self-tests with it. The last first, so that indices hold. */
export function forgettingSituation(rig: JsonObject): (id: string) => Edit[] {
  return (id) =>
    references(rig, 'situation', id)
      .toReversed()
      .map((path) => [path.slice(0, 2), undefined]);
}

export function renamingArgument(rig: JsonObject, tool: string): (before: string, after: string) => Edit[] {
  return (before, after) =>
    references(rig, 'tool', tool)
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
