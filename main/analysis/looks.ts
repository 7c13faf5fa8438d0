import type { Rig } from '../base/rig.ts';
import type { Records } from '../base/store.ts';
import type { Looks } from '../protocols/protocol.ts';
import { protocolOf } from '../protocols/registry.ts';
import { storedRig } from './stored-rig.ts';

/** For each sealed source of a rig, how many runs have measured its rows: in any study, withdrawn or not. */
export function looksAt(records: Records, rig: Rig): Looks[] {
  const sealedIn = (one: Rig): { source: string; rows: readonly string[] }[] =>
    protocolOf(one.kind).extras.sealed?.(one) ?? [];
  const own = sealedIn(rig);
  const runs = own.length === 0 ? [] : records.list('run').filter(({ unsealed }) => unsealed);
  const seen = runs.map((run) => ({ run, sources: sealedIn(storedRig(records, run.study, run.rig)) }));
  return own.map(({ source, rows }) => {
    const known = new Set(rows);
    // Renaming the source, or dropping or adding some rows, must not make it new.
    const isSame = (others: Set<string>): boolean =>
      2 * others.intersection(known).size >= Math.min(others.size, known.size);
    const counted = seen.flatMap(({ run, sources }) => {
      const same = sources.find((other) => isSame(new Set(other.rows)));
      return same ? (run.unsealed?.looks.find((one) => one.source === same.source)?.looks ?? 1) : [];
    });
    // A run remembers the looks of studies that were deleted since, or that its bundle does not hold.
    return { source, looks: counted.reduce((before, remembered) => Math.max(before + 1, remembered), 0) };
  });
}
