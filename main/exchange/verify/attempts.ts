import { storedMaterials, storedRig, subjectsOf } from '../../analysis/stored-rig.ts';
import type { PlannedCell } from '../../base/cells.ts';
import { at } from '../../base/lists.ts';
import type { RecordOf } from '../../base/records.ts';
import { Withheld } from '../../base/rig.ts';
import type { Records } from '../../base/store.ts';
import { versionsOf } from '../../base/versions.ts';
import { protocolOf } from '../../protocols/registry.ts';
import { auditOf } from '../../subjects/audit.ts';
import { attemptsIn, cellName, materialsOf, recordName } from '../payloads.ts';
import type { Findings } from './findings.ts';

/** That each attempt asked what the rig says, and has the status that its response shows. */
export function checkAttempts(records: Records, run: RecordOf<'run'>, findings: Findings): void {
  const { study } = run;
  const rig = storedRig(records, study, run.rig);
  const protocol = protocolOf(rig.kind);
  const subjects = subjectsOf(rig, run);
  let plan: PlannedCell[] | undefined;
  const audits = new Map(subjects.map((subject) => [subject.name, auditOf(subject, versionsOf(rig))]));
  for (const [name, { asks }] of audits) {
    if (!asks)
      findings.unchecked.add(
        `That the requests to ${name} follow from the rig: it takes the model's own files.`,
      );
  }
  let inputOf: ReturnType<typeof protocol.inputs> | undefined;
  let hasRows = true;
  for (const attempt of attemptsIn(records, run.id)) {
    const { asks, statusOf } = audits.get(attempt.subject) ?? {};
    const fail = (message: string): void =>
      findings.fail(`${recordName(run)}, ${cellName(attempt.cell, attempt)}`, message);
    // The check of the payloads has found any that is missing without leave.
    const response = attempt.response === null ? null : records.payload(study, attempt.response);
    if (response && statusOf) {
      const shown = statusOf(response, () => records.payload(study, attempt.request));
      if (shown !== attempt.status) fail(`It is marked ${attempt.status}, but its response shows: ${shown}.`);
    }
    // A failed attempt may have ended before its request was written.
    if (!asks || !hasRows || attempt.status === 'error') continue;
    const request = records.payload(study, attempt.request);
    if (!request) continue;
    try {
      inputOf ??= protocol.inputs(rig, storedMaterials(records, study));
      if (!asks(request, inputOf(at((plan ??= protocol.plan(rig, subjects)), attempt.cell)), attempt.facts))
        fail('Its request is not what the rig asks.');
    } catch (error) {
      if (!(error instanceof Withheld)) throw error;
      hasRows = false;
      // The list is no part of the rig's hash, so a row can be missing without being counted as withheld.
      if (materialsOf(records, study, run.rig).every((row) => records.payload(study, row) !== null))
        fail("A data row that it needs is missing, and is not listed among the rig's materials.");
      else
        findings.unchecked.add(
          `That the requests of ${recordName(run)} follow from the rig: rows were withheld.`,
        );
    }
  }
}
