import { z } from 'zod';
import type { Place } from './errors.ts';
import type { FindingCode } from './finding-codes.ts';

/** Keys and list indices that lead to a place in a rig file. */
export type RigPath = (string | number)[];

/** What the smoke test found. It is published with the run, so it never holds a path or an address. */
export const findingSchema = z.object({
  code: z.string(),
  level: z.enum(['error', 'warning']),
  message: z.string(),
  remedy: z.string(),
  /** Verbatim text that shows the defect. Never a data set's row, which may be licensed. */
  evidence: z.string().optional(),
  subject: z.string().optional(),
  at: z.array(z.union([z.string(), z.number()])).optional(),
});

export type PublicFinding = z.infer<typeof findingSchema>;

/** A finding as this machine shows it. A stored one may have a later release's code. */
export interface LocalFinding extends PublicFinding {
  /** Paths, addresses and error bodies: shown on this machine, withheld from reports and bundles. */
  detail?: string;
  /** Where `at` stands in the file; the rig reader fills it in. */
  place?: Place;
}

export interface Finding extends LocalFinding {
  code: FindingCode;
}

export function hasErrors(findings: readonly PublicFinding[]): boolean {
  return findings.some((finding) => finding.level === 'error');
}

/** Thrown by a driver for a subject that cannot be measured as the rig describes it. */
export class UnfitSubject extends Error {
  readonly finding: Finding;

  constructor(finding: Omit<Finding, 'level'>) {
    super(`${finding.message} ${finding.remedy}`);
    this.finding = { ...finding, level: 'error' };
  }
}
