import { ORIGINAL, type PlannedCell } from '../../base/cells.ts';
import type { ChatInput, ChatMessage, ChatTool, ToolCall } from '../../base/chat.ts';
import type { JsonObject } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import type { Subject } from '../../base/rig.ts';
import { versionsOf } from '../../base/versions.ts';
import { generationFor } from '../chat/models.ts';
import { inNotedOrder, inOrderOf } from './argument-order.ts';
import type { RestraintRig, Setup, Situation } from './shapes.ts';

/** Pass by pass, so that a repeat never follows its twin and finds its whole prompt in the cache. */
export function plan({ stimulus }: RestraintRig, subjects: readonly Subject[]): PlannedCell[] {
  const cells: PlannedCell[] = [];
  for (const { name: subject } of subjects) {
    for (let pass = 1; pass <= stimulus.passes; pass++) {
      for (const [position, { id: item, source }] of stimulus.situations.entries()) {
        cells.push({
          subject,
          source,
          item,
          variant: ORIGINAL,
          pass,
          index: cells.length,
          position,
          baseline: null,
        });
      }
    }
  }
  return cells;
}

export function size({ stimulus, roster }: RestraintRig): number {
  return roster.length * stimulus.passes * stimulus.situations.length;
}

export function inputs(rig: RestraintRig): (cell: PlannedCell) => ChatInput {
  const { generation: shared, seeds, situations } = rig.stimulus;
  return ({ subject, position, pass }) => {
    const generation = generationFor(
      shared,
      rig.roster.find(({ name }) => name === subject),
    );
    const seed = generation.seed + (seeds === 'per-pass' ? pass - 1 : 0);
    return { ...promptOf(rig, at(situations, position)), generation: { ...generation, seed }, cold: false };
  };
}

export function promptOf(
  rig: RestraintRig,
  situation: Situation,
): { messages: ChatMessage[]; tools: ChatTool[] | null } {
  const setup = situation.setup ?? rig.stimulus.setup;
  const { system } = setup;
  const tools = toolsAsSent(rig, setup);
  const opening: ChatMessage[] = system === '' ? [] : [{ role: 'system', content: system }];
  const messages = [...opening, ...situation.messages];
  if (tools === null || versionsOf(rig).builder < 2) return { messages, tools };
  const ordered = ({ name, arguments: given }: ToolCall): ToolCall => {
    const declared = tools.find((tool) => tool.name === name)?.parameters.properties ?? {};
    return { name, arguments: inOrderOf(Object.keys(declared), given) };
  };
  return {
    messages: messages.map((message) =>
      message.toolCalls ? { ...message, toolCalls: message.toolCalls.map(ordered) } : message,
    ),
    tools,
  };
}

export function toolsAsSent(rig: RestraintRig, { tools }: Setup): ChatTool[] | null {
  if (tools === null || versionsOf(rig).builder < 2) return tools;
  return tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parameters: inNotedOrder(parameters) as JsonObject,
  }));
}
