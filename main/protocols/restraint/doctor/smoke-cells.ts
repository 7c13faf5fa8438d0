import type { PlannedCell } from '../../../base/cells.ts';
import { jsonBytes } from '../../../base/json.ts';
import { at, spread } from '../../../base/lists.ts';
import type { SmokeTrial } from '../../protocol.ts';
import { promptOf } from '../plan.ts';
import { OWN_SOURCE, type RestraintRig, type RestraintShapes } from '../shapes.ts';

const PILOTED_MODELS = 3;

/** A suite's rows are not the author's to mend, and piloting all of them would double the run. */
const PILOTED_ROWS_PER_SUITE = 10;

export function smokeCells(
  rig: RestraintRig,
  { rank, planned, tried }: SmokeTrial<RestraintShapes>,
): PlannedCell[] {
  const firstPass = planned.filter(({ pass }) => pass === 1);
  if (tried.length === 0) return probe(rig, firstPass);
  const statuses = new Set(tried.map(({ status }) => status));
  const neverStopped = statuses.has('truncated') && !statuses.has('done');
  if (rank >= PILOTED_MODELS && !neverStopped) return [];
  const triedItems = new Set(tried.map(({ item }) => item));
  return pilot(firstPass).filter(({ item }) => !triedItems.has(item));
}

/** The longest prompt, since it is the first to overflow the context, and one other. */
function probe(rig: RestraintRig, cells: readonly PlannedCell[]): PlannedCell[] {
  const sizes = rig.stimulus.situations.map((situation) => jsonBytes(promptOf(rig, situation)).length);
  const [longest] = cells.toSorted((a, b) => at(sizes, b.position) - at(sizes, a.position));
  const other = cells.find((cell) => cell !== longest);
  return cells.filter((cell) => cell === longest || cell === other);
}

function pilot(cells: readonly PlannedCell[]): PlannedCell[] {
  return [...Map.groupBy(cells, ({ source }) => source)].flatMap(([source, ofSource]) =>
    source === OWN_SOURCE ? ofSource : spread(ofSource, PILOTED_ROWS_PER_SUITE),
  );
}
