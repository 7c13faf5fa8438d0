/** Builder 1 wrote the keys of every schema and call in alphabetical order. */
import type { PlannedCell } from '../../base/cells.ts';
import type { ChatInput, ChatMessage, ChatTool, Generation } from '../../base/chat.ts';
import { canonicalJson } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import { TOOLS_MARK } from '../../protocols/chat/tools/render.ts';
import type { ToolSource } from '../../protocols/chat/tools/schema.ts';
import { RENDERING } from '../../protocols/restraint/resolving/render.ts';
import type { RestraintRig } from '../../protocols/restraint/shapes.ts';
import { seeded } from '../../subjects/chat/generation.ts';

export const rendering: typeof RENDERING = {
  setup(rig, tools, addition) {
    const native = rig.interface === 'native';
    const shared = rig.system.split(TOOLS_MARK).join(native ? '' : tools.map(describeTool).join('\n'));
    const system =
      addition === undefined ? shared : [shared.trimEnd(), addition].filter(Boolean).join('\n\n');
    return { system: system.trim() === '' ? '' : system, tools: native ? tools.map(nativeTool) : null };
  },
  // Without the tools, no order of arguments is known.
  turn: (rig, _tools, turn) => RENDERING.turn(rig, [], turn),
};

function describeTool(tool: ToolSource): string {
  const signature = tool.arguments.map(
    ({ name, required, type }) => `${name}${required ? '' : '?'}: ${type}`,
  );
  const lines = [`- ${tool.name}(${signature.join(', ')}): ${tool.description}`];
  for (const { name, description, schema } of tool.arguments) {
    const details = [description?.trim(), schema && canonicalJson(schema)].filter(Boolean);
    if (details.length > 0) lines.push(`  - ${name}: ${details.join(' ')}`);
  }
  return lines.map((line) => line.trimEnd()).join('\n');
}

function nativeTool({ name, description, arguments: list }: ToolSource): ChatTool {
  const properties = Object.fromEntries(
    list.map(({ name, type, description, schema }) => [
      name,
      { ...(type !== 'any' && { type }), ...(description ? { description } : {}), ...schema },
    ]),
  );
  const required = list.filter((argument) => argument.required).map((argument) => argument.name);
  return { name, description, parameters: { type: 'object', properties, required } };
}

export function requests({
  stimulus,
}: RestraintRig): (cell: PlannedCell, generation: Generation) => ChatInput {
  return ({ position, pass }, generation) => {
    const situation = at(stimulus.situations, position);
    const { system, tools } = situation.setup ?? stimulus.setup;
    const opening: ChatMessage[] = system === '' ? [] : [{ role: 'system', content: system }];
    return {
      messages: [...opening, ...situation.messages],
      tools,
      generation: seeded(generation, stimulus.seeds, pass),
      cold: false,
    };
  };
}
