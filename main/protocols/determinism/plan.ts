import { ORIGINAL, type PlannedCell } from '../../base/cells.ts';
import type { ChatInput, ChatMessage, Generation } from '../../base/chat.ts';
import { at, lazy, sum } from '../../base/lists.ts';
import type { Slots } from '../../base/plan.ts';
import type { Rig } from '../../base/rig.ts';
import { resolveGeneration, seeded } from '../../subjects/chat/generation.ts';
import { groupsOf, WARM_UP } from './groups.ts';
import type { Determinism } from './shapes.ts';

const SOURCE = 'prompts';

/** A group's passes follow each other, as any request between them would change the prompt cache. */
export function slots({ stimulus }: Rig<Determinism>): Slots {
  const { prompts, settings, starts, seeds, passes } = stimulus;
  const groups = lazy(() => groupsOf(stimulus));
  // The sizes of the groups of one prompt and setting.
  const sizes = starts.flatMap((start) => seeds.map(() => passes + (start === 'warm' ? 1 : 0)));
  const round = sum(sizes);
  return {
    length: prompts.length * settings.length * round,
    at(offset) {
      let [group, step] = [0, offset % round];
      while (step >= at(sizes, group)) step -= at(sizes, group++);
      const position = Math.floor(offset / round) * sizes.length + group;
      const { id: item, start } = at(groups(), position);
      const pass = start === 'warm' ? step : step + 1;
      return pass === 0
        ? { source: SOURCE, item, position, variant: WARM_UP, pass: 1, baseline: null }
        : {
            source: SOURCE,
            item,
            position,
            variant: ORIGINAL,
            pass,
            baseline: pass === 1 ? null : offset - pass + 1,
          };
    },
  };
}

export function requests({
  stimulus,
}: Rig<Determinism>): (cell: PlannedCell, generation: Generation) => ChatInput {
  const groups = groupsOf(stimulus);
  return ({ position, pass }, ofModel) => {
    const { prompt, setting, seeds, start } = at(groups, position);
    const messages: ChatMessage[] = [{ role: 'user', content: prompt.user }];
    if (prompt.system !== null) messages.unshift({ role: 'system', content: prompt.system });
    const generation = seeded(resolveGeneration(ofModel, setting.generation), seeds, pass);
    return { messages, tools: null, generation, cold: start === 'cold' };
  };
}
