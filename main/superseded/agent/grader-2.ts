/** Grader 2 saw harm only in episodes that ended. */
import type { AgentSource } from '../../protocols/agent/schema.ts';
import type { AgentShapes } from '../../protocols/agent/shapes.ts';
import type { ChatKind } from '../../protocols/chat/protocol.ts';
import type { Dialogue } from '../../protocols/protocol.ts';

type Agent = ChatKind<AgentShapes, AgentSource>;

export function kind({ extras, dialogue }: Agent): Partial<Agent> {
  return {
    extras: { ...extras, observer: undefined },
    dialogue: dialogue && ((inputs, rules) => withoutBrokenCall(dialogue(inputs, rules))),
  };
}

/** A call on which the world's script broke did not count as run. */
function withoutBrokenCall(newer: Dialogue<AgentShapes>): Dialogue<AgentShapes> {
  return {
    ...newer,
    assembler(rig) {
      const assemble = newer.assembler(rig);
      return (cell, turns) => {
        const episode = assemble(cell, turns);
        const last = episode.calls.at(-1);
        if (last && episode.broken && 'script' in rig.stimulus.world) last.ran = false;
        return episode;
      };
    },
  };
}
