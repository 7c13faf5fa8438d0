import { ORIGINAL, type PlannedCell } from '../../base/cells.ts';
import { sum } from '../../base/lists.ts';
import type { Subject } from '../../base/rig.ts';
import { rowNames } from './rows.ts';
import type { ClassifierRig } from './shapes.ts';
import { variantsOf } from './subjects.ts';

/** A row's variants stand together: they share most of their text, and often their tokens. */
export function plan(rig: ClassifierRig, subjects: readonly Subject[]): PlannedCell[] {
  const rows = rowNames(rig);
  const cells: PlannedCell[] = [];
  for (const subject of subjects) {
    const variants = variantsOf(rig, subject);
    rows.forEach(({ source, item }, position) => {
      const first = cells.length;
      for (const variant of variants) {
        const baseline = variant === ORIGINAL ? null : first;
        cells.push({
          index: cells.length,
          position,
          baseline,
          subject: subject.name,
          source,
          item,
          variant,
          pass: 1,
        });
      }
    });
  }
  return cells;
}

export function size(rig: ClassifierRig): number {
  const rows = sum(rig.aside.files.flat().map((file) => file.rows));
  return rows * sum(rig.roster.map((subject) => variantsOf(rig, subject).length));
}
