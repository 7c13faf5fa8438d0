import type { Generation } from '../../../base/chat.ts';
import type { Subject } from '../../../base/rig.ts';
import { resolveGeneration } from '../../../subjects/chat/generation.ts';
import { generationFor } from '../../../protocols/chat/models.ts';
import type { Seeds, Setting, Start, Stimulus } from './shapes.ts';

/** One request that is repeated. Its id is its cells' `item`. */
export interface Group {
  id: string;
  prompt: Stimulus['prompts'][number];
  setting: Setting;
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

/** A setting is what the study varies, so it wins over a model's own. */
export function settingGeneration(
  stimulus: Stimulus,
  setting: Setting,
  subject: Subject | undefined,
): Generation {
  return resolveGeneration(generationFor(stimulus.generation, subject), setting.generation);
}

export function isControl(stimulus: Stimulus, group: Group, subject: Subject | undefined): boolean {
  const { temperature, top_k: choices } = settingGeneration(stimulus, group.setting, subject);
  return group.seeds === 'per-pass' && temperature > 0 && choices !== 1;
}
