import { storedMaterials, storedRig, subjectsOf } from '../../analysis/stored-rig.ts';
import { cellName, recordName } from '../../base/record-names.ts';
import { Withheld } from '../../base/rig.ts';
import { reporting } from '../../base/store.ts';
import { versionsOf } from '../../base/versions.ts';
import { protocolOf } from '../../protocols/registry.ts';
import { driverOf } from '../../subjects/registry.ts';
import { attemptsIn, materialsOf } from '../payloads.ts';
import type { ReplayedRun } from './analyses.ts';
import type { Discrepancies } from './discrepancies.ts';

/** That each attempt asked what the rig says, and has the status that its response shows. */
export function checkAttempts({ records, run, replay }: ReplayedRun, discrepancies: Discrepancies): void {
  const { study } = run;
  const rig = storedRig(records, study, run.rig);
  const protocol = protocolOf(rig.kind);
  const { grader } = versionsOf(rig);
  const subjects = new Map(subjectsOf(rig, run).map((subject) => [subject.name, subject]));
  for (const { name, driver } of subjects.values()) {
    if (!driverOf(driver).asks)
      discrepancies.unchecked.add(
        `That the requests to ${name} follow from the rig: it takes the model's own files.`,
      );
  }
  let inputOf: ReturnType<typeof protocol.inputs> | undefined;
  let hasRows = true;
  for (const attempt of reporting(records, 'requests', run.planned, attemptsIn(records, run.id))) {
    const subject = subjects.get(attempt.subject);
    if (!subject) continue;
    const [driver, { settings }] = [driverOf(subject.driver), subject];
    const fail = (message: string): void =>
      discrepancies.fail(`${recordName(run)}, ${cellName(attempt.cell, attempt)}`, message);
    // The check of the payloads has found any that is missing without leave.
    const response = attempt.response === null ? null : records.payload(study, attempt.response);
    if (response) {
      const shown = driver.statusOf(response, settings, grader, () =>
        records.payload(study, attempt.request),
      );
      if (shown !== attempt.status) fail(`It is marked ${attempt.status}, but its response shows: ${shown}.`);
    }
    // A failed attempt may have ended before its request was written.
    if (!driver.asks || !hasRows || attempt.status === 'error') continue;
    const request = records.payload(study, attempt.request);
    if (!request) continue;
    try {
      inputOf ??= protocol.inputs(rig, storedMaterials(records, study));
      if (!driver.asks(request, settings, inputOf(replay.plan.at(attempt.cell)), attempt.facts))
        fail('Its request is not what the rig asks.');
    } catch (error) {
      if (!(error instanceof Withheld)) throw error;
      hasRows = false;
      // The list is no part of the rig's hash, so a row can be missing without being counted as withheld.
      if (materialsOf(records, study, run.rig).every((row) => records.payload(study, row) !== null))
        fail("A data row that it needs is missing, and is not listed among the rig's materials.");
      else
        discrepancies.unchecked.add(
          `That the requests of ${recordName(run)} follow from the rig: rows were withheld.`,
        );
    }
  }
}
