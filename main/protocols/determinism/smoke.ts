import type { PlannedCell } from '../../base/cells.ts';
import type { Finding } from '../../base/findings.ts';
import type { Rig } from '../../base/rig.ts';
import { groupsOf, isControl } from './groups.ts';
import type { Determinism } from './shapes.ts';

export function lint({ stimulus, roster }: Rig<Determinism>): Finding[] {
  const groups = groupsOf(stimulus);
  return roster
    .filter((subject) => groups.every((group) => isControl(stimulus, group, subject)))
    .map(({ name }) => ({
      code: 'only-controls',
      level: 'warning',
      subject: name,
      at: ['seeds'],
      message: `Every group of "${name}" samples with a new seed in each pass, so none is meant to repeat.`,
      remedy: 'Add `same` to `seeds`, or add settings with temperature 0.',
    }));
}

/** One for each prompt and setting. The last is warm if any is, which spares a reload. */
export function distinctCells({ stimulus }: Rig<Determinism>, cells: PlannedCell[]): PlannedCell[] {
  const perRequest = stimulus.starts.length * stimulus.seeds.length;
  return [...new Map(cells.map((cell) => [Math.floor(cell.position / perRequest), cell])).values()];
}
