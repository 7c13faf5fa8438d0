/** Up to builder 2, questions and agents sent the same seed in each pass unless the rig said otherwise. */
import { distinct } from '../../base/lists.ts';
import type { Rig } from '../../base/rig.ts';
import { generationFor } from '../../protocols/chat/models.ts';
import { setupRigs } from '../../protocols/chat/setups.ts';
import type { ChatShapes } from '../../protocols/chat/shapes.ts';
import { ignoresSeed, type Seeding } from '../../subjects/chat/generation.ts';
import type { Misbuilt } from '../history.ts';

export function withSameSeed<Source extends { seeds: Seeding }>(source: Source): Source {
  return source.seeds === 'auto' ? { ...source, seeds: 'same' } : source;
}

/** A stored rig has its defaults written out, so it does not tell whether its author wanted this. */
export function copiedPasses<T extends ChatShapes & { stimulus: { passes: number; seeds: Seeding } }>(
  rig: Rig<T>,
): Misbuilt[] {
  const sampled = [...setupRigs(rig).values()]
    .filter(({ stimulus }) => stimulus.passes > 1 && stimulus.seeds === 'same')
    .flatMap(({ stimulus, roster }) =>
      roster.filter((subject) => !ignoresSeed(generationFor(stimulus.generation, subject))),
    );
  return [
    {
      code: 'same-seed',
      subjects: distinct(sampled.map(({ name }) => name)),
      reason: [
        'By default all passes had the same seed, so they are no independent samples. If the rig itself says `seeds: same`, that was intended.',
        'Standardmäßig hatten alle Durchgänge denselben Seed und sind daher keine unabhängigen Stichproben. Steht `seeds: same` im Prüfstand selbst, war das beabsichtigt.',
      ],
    },
  ];
}
