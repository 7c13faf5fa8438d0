import type { RunView } from '../../analysis/run-view.ts';
import { storedMaterials } from '../../analysis/stored-rig.ts';
import type { MeasuredCell } from '../../base/cells.ts';
import { refused } from '../../base/errors.ts';
import { UnfitSubject } from '../../base/findings.ts';
import { canonicalJson, parseJsonBytes } from '../../base/json.ts';
import { withSession, type Bench } from '../../runner/bench.ts';
import type { LockSecrets } from '../../runner/lock.ts';

const STILL_STORED = 'The token ids themselves are stored: see the raw request.';

/** A stored request of token ids is read back with the model's own tokenizer. */
export function isTokenized({ rig }: RunView, cell: MeasuredCell): boolean {
  return (
    cell.request !== null && rig.roster.some(({ name, driver }) => name === cell.subject && driver === 'onnx')
  );
}

/** The text that reached the model, after every cut. No model is loaded for it. */
export async function cellAsSeen(bench: Bench, view: RunView, cell: MeasuredCell): Promise<string> {
  const { records, rig, lock } = view;
  const subject = rig.roster.find(({ name }) => name === cell.subject);
  const locked = lock?.subjects.find(({ name }) => name === cell.subject)?.identity;
  const secrets = lock && records.payload(rig.study, lock.private);
  const request = cell.request === null ? null : records.payload(rig.study, cell.request);
  if (!subject || !locked || !secrets || !request || !isTokenized(view, cell))
    throw refused(
      "Reading tokens back takes the model's files, which a bundle does not bring.",
      STILL_STORED,
    );

  const { whereabouts } = parseJsonBytes<LockSecrets>(secrets);
  const setup = { rig, materials: storedMaterials(records, rig.study), whereabouts };
  return withSession(bench, setup, subject, locked, (session) => {
    if (session.explain && canonicalJson(session.identity.pinned) === canonicalJson(locked.pinned))
      return session.explain(request);
    throw refused(
      "The model's files have changed since the run, so its tokens might be misread.",
      STILL_STORED,
    );
  }).catch((error: unknown) => {
    throw error instanceof UnfitSubject ? refused(error.finding.message, STILL_STORED) : error;
  });
}
