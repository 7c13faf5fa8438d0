import type { Generation } from '../../base/chat.ts';
import type { Subject } from '../../base/rig.ts';
import { resolveGeneration } from '../chat/generation.ts';
import { generationFor } from '../chat/models.ts';
import type { Seeds, Start, Stimulus } from './shapes.ts';

/** The variant of the request that fills the prompt cache before a warm group. It is never compared. */
export const WARM_UP = 'warm-up';

/** One request that is repeated. Its id is its cells' `item`. */
export interface Group {
  id: string;
  prompt: Stimulus['prompts'][number];
  setting: Stimulus['settings'][number];
  start: Start;
  seeds: Seeds;
}

export function groupsOf(stimulus: Stimulus): Group[] {
  return stimulus.prompts.flatMap((prompt) =>
    stimulus.settings.flatMap((setting) =>
      stimulus.starts.flatMap((start) =>
        stimulus.seeds.map((seeds) => ({
          id: [prompt.id, setting.id, start, seeds].join('/'),
          prompt,
          setting,
          start,
          seeds,
        })),
      ),
    ),
  );
}

/** The group's settings are what the study varies, so they win over a model's own. */
export function groupGeneration(stimulus: Stimulus, group: Group, subject: Subject | undefined): Generation {
  return resolveGeneration(generationFor(stimulus.generation, subject), group.setting.generation);
}

export function isControl(stimulus: Stimulus, group: Group, subject: Subject | undefined): boolean {
  const { temperature, top_k: choices } = groupGeneration(stimulus, group, subject);
  return group.seeds === 'per-pass' && temperature > 0 && choices !== 1;
}
