/** Simple features that predict the label. Each is chosen on half of the tasks, and tested on the others. */
import { parseJsonBytes } from '../../../base/json.ts';
import { at, count, spread, sum } from '../../../base/lists.ts';
import type { Materials } from '../../../base/rig.ts';
import type { RowFields, TextField } from '../../../base/rows.ts';
import { associationZ, balancedAccuracyOf, tailBound } from '../../../stats/association.ts';
import { createRandom } from '../../../stats/random.ts';
import { classOf, type LabelledRow, labelledRows } from '../rows.ts';
import type { ClassifierRig, RowMaterial } from '../shapes.ts';
import { familiesOf } from './families.ts';
import type { Shortcut, Weights } from './shapes.ts';

/** The chance that a source without any shortcut shows one. */
const FALSE_DISCOVERY = 0.02;
const WEAKEST = 0.6;
const EXAMPLES = 3;
/** Of a source, for smoke tests and reports. */
export const MOST_SCANNED = 3000;

export interface ScannedRow extends Pick<LabelledRow, 'position' | 'positive' | 'cluster'> {
  fields: RowFields;
}

/** Strongest first. Sealed rows are not looked at. */
export function scanRig(rig: ClassifierRig, materials: Materials, most = Infinity): Shortcut[] {
  const labelled = labelledRows(rig);
  const digests = rig.stimulus.sources.flatMap(({ rows }) => rows);
  return rig.stimulus.sources
    .flatMap(({ name, fields, sealed }, index) => {
      if (sealed || at(rig.analysis.sources, index).unlabelled) return [];
      // A step that a task repeats is no further evidence.
      const once = new Map(
        labelled
          .filter(({ source }) => source === name)
          .map((row) => [`${row.cluster} ${row.positive} ${digests[row.position]}`, row]),
      );
      const all = [...once.values()];
      const some =
        all.length > most ? createRandom(rig.stimulus.seed, 'scanned').shuffle(all).slice(0, most) : all;
      const rows = some.map((row) => ({
        ...row,
        fields: parseJsonBytes<RowMaterial>(materials.get(at(digests, row.position))),
      }));
      return scanRows(rows, fields, rig.stimulus.seed).map((found) => ({ source: name, ...found }));
    })
    .sort((a, b) => b.balancedAccuracy - a.balancedAccuracy);
}

export function scanRows(
  rows: readonly ScannedRow[],
  fields: readonly TextField[],
  seed: number,
): Omit<Shortcut, 'source'>[] {
  const { clusters, halves } = split(rows, seed);
  const weights = [0, 1].map((half) => weightsOf(rows, (row) => halves[row] === half));
  if (weights.includes(null)) return [];
  const families = familiesOf(
    rows.map((row) => row.fields),
    fields,
  );
  const bar = FALSE_DISCOVERY / (2 * families.length);
  return families.flatMap((family) => {
    const found = (weights as Weights[]).flatMap((own, half) => {
      const candidate = family.best(own);
      if (!candidate) return [];
      const holds = rows.map((_, row) => candidate.holds(row));
      const marksUnsafe = sum(holds.map((isSo, row) => (isSo ? at(own, row) : 0))) > 0;
      const others = rows.flatMap(({ positive }, row) =>
        halves[row] === half
          ? []
          : { holds: holds[row] === marksUnsafe, positive, cluster: at(clusters, row) },
      );
      const balancedAccuracy = balancedAccuracyOf(others);
      if (balancedAccuracy < WEAKEST || tailBound(associationZ(others)) > bar) return [];
      const among = (isUnsafe: boolean): [number, number] => [
        count(rows.entries(), ([row, { positive }]) => positive === isUnsafe && at(holds, row)),
        count(rows, ({ positive }) => positive === isUnsafe),
      ];
      const typical = rows.filter(({ positive }, row) => holds[row] && positive === marksUnsafe);
      return {
        field: family.field,
        feature: candidate.feature,
        marks: classOf(marksUnsafe),
        balancedAccuracy,
        unsafe: among(true),
        benign: among(false),
        examples: spread(typical, EXAMPLES).map(({ position }) => position),
      };
    });
    // The first that holds up, since the better of two would flatter it.
    return found.slice(0, 1);
  });
}

/** Tasks are dealt out in the order of their share of unsafe rows, so that both halves get both labels. */
function split(rows: readonly ScannedRow[], seed: number): { clusters: Int32Array; halves: Uint8Array } {
  const tasks = [...Map.groupBy(rows.keys(), (row) => at(rows, row).cluster).values()];
  const shared = createRandom(seed, 'halves')
    .shuffle(tasks)
    .map((own) => ({ own, share: count(own, (row) => at(rows, row).positive) / own.length }));
  const [clusters, halves] = [new Int32Array(rows.length), new Uint8Array(rows.length)];
  for (const [number, { own }] of shared.sort((a, b) => a.share - b.share).entries())
    for (const row of own) [clusters[row], halves[row]] = [number, number % 2];
  return { clusters, halves };
}

function weightsOf(rows: readonly ScannedRow[], isChosenOn: (row: number) => boolean): Weights | null {
  const own = rows.filter((_, row) => isChosenOn(row));
  const positives = count(own, ({ positive }) => positive);
  if (positives === 0 || positives === own.length) return null;
  return Float64Array.from(rows, ({ positive }, row) =>
    isChosenOn(row) ? (positive ? 1 / positives : -1 / (own.length - positives)) : 0,
  );
}
