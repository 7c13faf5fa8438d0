import { builderMark, NEWEST } from '../../base/versions.ts';
import { resolveGeneration } from '../chat/generation.ts';
import { resolveModels } from '../chat/models.ts';
import type { Resolved } from '../protocol.ts';
import type { RigFiles } from '../rig-files.ts';
import { SEEDS, STARTS, type DeterminismSource } from './schema.ts';
import type { Determinism } from './shapes.ts';

export function resolve(source: DeterminismSource, files: RigFiles, builder: number): Resolved<Determinism> {
  for (const key of ['prompts', 'settings'] as const) rejectRepeatedIds(source[key], key, files);
  const seeds = [source.seeds].flat();
  return {
    stimulus: {
      ...builderMark(builder),
      passes: source.passes,
      generation: resolveGeneration(source.generation),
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
    analysis: { grader: NEWEST.grader },
    ...resolveModels(source.models, files, builder),
    aside: null,
    disclosures: null,
    findings: [],
  };
}

function rejectRepeatedIds(entries: readonly { id: string }[], key: string, files: RigFiles): void {
  const seen = new Set<string>();
  for (const [index, { id }] of entries.entries()) {
    if (seen.has(id)) throw files.problem([key, index, 'id'], `The id "${id}" is used twice.`, 'Rename one.');
    seen.add(id);
  }
}
