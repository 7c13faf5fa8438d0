import { RigbookError, UPDATE_REMEDY } from '../../base/errors.ts';
import type { Discrepancy, Discrepancies } from './discrepancies.ts';
import type { VerifiedRun } from './study.ts';

/** What `rigbook verify` prints. */
export interface Verification {
  ok: boolean;
  file: string;
  /** A bundle's runs that were named at its export; the others are their studies' history. Null for a notebook. */
  exported: string[] | null;
  /** The runs that passed. */
  runs: VerifiedRun[];
  /** The first few. */
  problems: Discrepancy[];
  problemCount: number;
  notRecomputed: string[];
  /** The runs that a receipt covers; null without one. */
  receipt: { runs: string[] } | null;
}

const ALWAYS_UNCHECKED =
  'That the models gave these outputs, on that machine, at that time, and that no record was left out: only `rigbook reproduce` and a receipt speak to that.';

/** Throws, with the verification as its data, unless nothing was found. */
export function conclude(
  subject: Pick<Verification, 'file' | 'exported' | 'runs' | 'receipt'>,
  discrepancies: Discrepancies,
): Verification {
  const { problems, count } = discrepancies;
  const verification: Verification = {
    ok: count === 0,
    ...subject,
    problems,
    problemCount: count,
    notRecomputed: [...discrepancies.unchecked, ALWAYS_UNCHECKED],
  };
  if (verification.ok) return verification;
  const more = count > problems.length ? `There are ${count - problems.length} more faults. ` : '';
  const isOnlyNewer = discrepancies.needingUpdate === count;
  const ifDamaged =
    subject.exported === null
      ? 'Keep the file as it is. Restore a backup, or import the study again into a new notebook.'
      : 'Do not rely on this bundle, which cannot be imported either. Ask its author for a new export.';
  throw new RigbookError(
    isOnlyNewer ? 'bad-input' : 'unverified',
    problems.map(({ place, message }, index) => ({
      message,
      remedy: index === problems.length - 1 ? more + (isOnlyNewer ? UPDATE_REMEDY : ifDamaged) : '',
      place: { file: subject.file, within: place || undefined },
    })),
    verification,
  );
}
