import type { PlannedCell } from '../../base/cells.ts';
import type { Rig } from '../../base/rig.ts';
import type { Dialogue, Protocol } from '../protocol.ts';
import type { Conversation } from '../../base/dialogue.ts';
import { bySetup, setupRigs } from './setups.ts';
import type { ChatShapes } from './shapes.ts';

/** Each cell by the dialogue of its own setup. */
export function dialogueOfSetups<T extends ChatShapes>(
  dialogue: Dialogue<T>,
  inputs: Protocol<T>['inputs'],
): Dialogue<T> {
  const setupsOf = (rig: Rig<T>): Rig<T>[] => [...setupRigs(rig).values()];
  return {
    helpers(rig) {
      const byName = new Map(
        setupsOf(rig)
          .flatMap((setup) => dialogue.helpers(setup))
          .map((helper) => [helper.name, helper]),
      );
      return [...byName.keys()].sort().flatMap((name) => byName.get(name) ?? []);
    },
    samples: (rig, helper) => setupsOf(rig).flatMap((setup) => dialogue.samples?.(setup, helper) ?? []),
    conversations(rig, materials) {
      if (setupsOf(rig).every((setup) => !dialogue.conversations(setup, materials))) return null;
      const begin = bySetup(
        rig,
        (setup) => dialogue.conversations(setup, materials) ?? askingOnce(inputs(setup, materials)),
      );
      return (cell) => begin(cell)(cell);
    },
    assembler(rig) {
      const assemblers = bySetup(rig, (setup) => dialogue.assembler(setup));
      return (cell, turns) => assemblers(cell)(cell, turns);
    },
  };
}

function askingOnce(inputOf: (cell: PlannedCell) => unknown): (cell: PlannedCell) => Conversation {
  return function* (cell) {
    yield { input: inputOf(cell) };
  };
}
