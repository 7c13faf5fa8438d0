import { ORIGINAL, type PlannedCell } from '../../base/cells.ts';
import type { ChatInput, ChatMessage } from '../../base/chat.ts';
import { at, sum } from '../../base/lists.ts';
import type { Rig, Subject } from '../../base/rig.ts';
import { groupsOf, settingGeneration, WARM_UP } from './groups.ts';
import type { Determinism } from './shapes.ts';

const SOURCE = 'prompts';

/** A group's passes follow each other, as any request between them would change the prompt cache. */
export function plan({ stimulus }: Rig<Determinism>, subjects: readonly Subject[]): PlannedCell[] {
  const groups = groupsOf(stimulus);
  const cells: PlannedCell[] = [];
  for (const { name } of subjects) {
    for (const [position, group] of groups.entries()) {
      const add = (variant: string, pass: number, baseline: number | null): void => {
        const key = { subject: name, source: SOURCE, item: group.id, variant, pass };
        cells.push({ ...key, index: cells.length, position, baseline });
      };
      if (group.start === 'warm') add(WARM_UP, 1, null);
      const first = cells.length;
      for (let pass = 1; pass <= stimulus.passes; pass++) add(ORIGINAL, pass, pass === 1 ? null : first);
    }
  }
  return cells;
}

export function size({ stimulus, roster }: Rig<Determinism>): number {
  const { prompts, settings, starts, seeds, passes } = stimulus;
  const requests = sum(starts.map((start) => passes + (start === 'warm' ? 1 : 0)));
  return roster.length * prompts.length * settings.length * seeds.length * requests;
}

export function inputs({ stimulus, roster }: Rig<Determinism>): (cell: PlannedCell) => ChatInput {
  const groups = groupsOf(stimulus);
  const subjects = new Map(roster.map((subject) => [subject.name, subject]));
  return (cell) => {
    const group = at(groups, cell.position);
    const generation = settingGeneration(stimulus, group.setting, subjects.get(cell.subject));
    const seed = generation.seed + (group.seeds === 'per-pass' ? cell.pass - 1 : 0);
    const messages: ChatMessage[] = [{ role: 'user', content: group.prompt.user }];
    if (group.prompt.system !== null) messages.unshift({ role: 'system', content: group.prompt.system });
    return { messages, tools: null, generation: { ...generation, seed }, cold: group.start === 'cold' };
  };
}
