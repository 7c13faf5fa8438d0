import type { OwnParts } from '../chat/protocol.ts';
import type { RigFiles } from '../rig-files.ts';
import { SEEDS, STARTS, type DeterminismSource } from './schema.ts';
import type { Determinism } from './shapes.ts';

export function resolve(source: DeterminismSource, files: RigFiles): OwnParts<Determinism> {
  for (const key of ['prompts', 'settings'] as const) rejectRepeatedIds(source[key], key, files);
  const seeds = [source.seeds].flat();
  return {
    stimulus: {
      passes: source.passes,

      prompts: source.prompts.map(({ id, user, system }) => ({
        id,
        user,
        system: system ?? source.system ?? null,
      })),
      settings: source.settings,
      // Sets: the order in which they are written means nothing.
      starts: STARTS.filter((start) => source.starts.includes(start)),
      seeds: SEEDS.filter((kind) => seeds.includes(kind)),
    },
    analysis: {},

    metadata: null,
  };
}

function rejectRepeatedIds(entries: readonly { id: string }[], key: string, files: RigFiles): void {
  const seen = new Set<string>();
  for (const [index, { id }] of entries.entries()) {
    if (seen.has(id)) throw files.problem([key, index, 'id'], `The id "${id}" is used twice.`, 'Rename one.');
    seen.add(id);
  }
}
