import { at, lazy } from '../base/lists.ts';
import type { RecordOf } from '../base/records.ts';
import type { Rig } from '../base/rig.ts';
import type { Records } from '../base/store.ts';
import { digestOfJson } from '../base/hash.ts';
import { analysesOf } from './history.ts';
import { storedGrades } from './stored-rig.ts';

/** A cell's grade as it was stored, for one whose reply or row a bundle left out. Null without one. */
export function storedGradeReader(
  records: Records,
  run: RecordOf<'run'>,
  rig: Rig,
): (cell: number) => object | null {
  const read = lazy(() => {
    const own = digestOfJson(rig.analysis);
    const analyses = analysesOf(records, run).sort(
      (a, b) => Number(b.rig.analysis === own) - Number(a.rig.analysis === own) || b.number - a.number,
    );
    // Grades repeat, so each cell holds the number of its line; 0 for none.
    const [numbers, ofCell] = [new Map([['null', 0]]), new Uint32Array(run.planned)];
    for (const analysis of analyses) {
      Iterator.from(storedGrades(records, analysis)).forEach((line, cell) => {
        if (!numbers.has(line)) numbers.set(line, numbers.size);
        ofCell[cell] ||= numbers.get(line) ?? 0;
      });
    }
    return { lines: [...numbers.keys()], ofCell };
  });
  return (cell) => {
    const { lines, ofCell } = read();
    return JSON.parse(at(lines, at(ofCell, cell))) as object | null;
  };
}
