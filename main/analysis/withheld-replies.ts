import { bytesText } from '../base/json.ts';
import type { RecordOf } from '../base/records.ts';
import type { Rig } from '../base/rig.ts';
import type { Records } from '../base/store.ts';
import { digestOfJson } from '../base/hash.ts';
import { protocolOf } from '../protocols/registry.ts';
import { analysesOf } from './history.ts';
import { storedBytes } from './stored-rig.ts';

/** The output of a done cell whose reply a bundle left out, as far as its stored grade tells. Null without one. */
export function outputsFromGrades(
  records: Records,
  run: RecordOf<'run'>,
  rig: Rig,
): (cell: number) => unknown {
  let stored: string[][] | undefined;
  const read = (): string[][] => {
    const own = digestOfJson(rig.analysis);
    return analysesOf(records, run)
      .sort((a, b) => Number(b.rig.analysis === own) - Number(a.rig.analysis === own) || b.number - a.number)
      .map(({ grades }) => bytesText(storedBytes(records, run.study, grades)).split('\n'));
  };
  return (cell) => {
    const line = (stored ??= read()).map((lines) => lines[cell]).find((one) => one && one !== 'null');
    return (line && protocolOf(rig.kind).withholding?.outputOf?.(JSON.parse(line) as object)) ?? null;
  };
}
