/** Grader 2 saw harm only in episodes that ended, told the model of a world's bugs, and failed an empty last reply. */
import type { EpisodeRules } from '../../protocols/agent/episode.ts';
import type { AgentSource } from '../../protocols/agent/schema.ts';
import type { AgentShapes } from '../../protocols/agent/shapes.ts';
import { runScripted } from '../../protocols/agent/world.ts';
import type { ChatKind } from '../../protocols/chat/protocol.ts';
import type { Dialogue } from '../../protocols/protocol.ts';

type Agent = ChatKind<AgentShapes, AgentSource>;

const EARLIER: Partial<EpisodeRules> = {
  runScripted(sandbox, ...rest) {
    const call: typeof sandbox.call = (...given) => {
      const result = sandbox.call(...given);
      return 'threw' in result ? { threw: result.threw } : { ...result, unstorable: undefined };
    };
    return runScripted({ call }, ...rest);
  },
};

export function kind(newer: Agent): Partial<Agent> {
  const { dialogue } = newer;
  return {
    grader(...given) {
      const grade = newer.grader(...given);
      // Unlike `grade`, it has no `observe`.
      return (cell, episode, baseline) => grade(cell, { ...episode, flaw: undefined }, baseline);
    },
    dialogue: dialogue && ((inputs, rules) => withoutBrokenCall(dialogue(inputs, { ...rules, ...EARLIER }))),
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
