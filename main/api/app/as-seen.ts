import type { RunView } from '../../analysis/run-view.ts';
import { intactPayload, storedMaterials } from '../../analysis/stored-rig.ts';
import type { MeasuredCell } from '../../base/cells.ts';
import { refused, RigbookError } from '../../base/errors.ts';
import { UnfitSubject } from '../../base/findings.ts';
import { bytesText, canonicalJson, parseJsonBytes } from '../../base/json.ts';
import { setUp, withSession, type Bench } from '../../runner/bench.ts';
import type { LockSecrets } from '../../runner/lock.ts';

const STILL_STORED = 'The token ids themselves are stored: see the raw request.';
const NOT_IN_BUNDLES = "Reading tokens back takes the model's files, which a bundle does not bring.";

/** A stored request of token ids is read back with the model's own tokenizer. */
export function isTokenized({ rig }: RunView, cell: MeasuredCell): boolean {
  return (
    cell.request !== null && rig.roster.some(({ name, driver }) => name === cell.subject && driver === 'onnx')
  );
}

/** The text that reached the model, after every cut. No model is loaded for it. */
export async function cellAsSeen(bench: Bench, view: RunView, cell: MeasuredCell): Promise<string> {
  const request = isTokenized(view, cell) ? requestOf(view, cell) : null;
  if (!request) throw refused(NOT_IN_BUNDLES, STILL_STORED);
  return (await tokenReader(bench, view, cell.subject))(request);
}

export type Seen = { seen: string } | { seen: null; seenReason: string };

/** For many cells of any subject: each tokenizer is read once, and one that is not at hand is no error. */
export function seenReader(bench: Bench, view: RunView): (cell: MeasuredCell) => Promise<Seen> {
  const readers = new Map<string, Promise<TokenReader>>();
  return async (cell) => {
    const request = requestOf(view, cell);
    if (!request) return { seen: null, seenReason: 'This notebook holds no request for the cell.' };
    if (!isTokenized(view, cell)) return { seen: bytesText(request) };
    const reader = readers.get(cell.subject) ?? tokenReader(bench, view, cell.subject);
    readers.set(cell.subject, reader);
    try {
      return { seen: await (await reader)(request) };
    } catch (error) {
      if (error instanceof RigbookError) return { seen: null, seenReason: error.message };
      throw error;
    }
  };
}

function requestOf({ records, rig }: RunView, { request }: MeasuredCell): Uint8Array | null {
  return request === null ? null : intactPayload(records, rig.study, request);
}

type TokenReader = (request: Uint8Array) => Promise<string>;

async function tokenReader(bench: Bench, view: RunView, name: string): Promise<TokenReader> {
  const { records, rig, lock } = view;
  const subject = rig.roster.find((candidate) => candidate.name === name);
  const locked = lock?.subjects.find((candidate) => candidate.name === name)?.identity;
  const secrets = lock && intactPayload(records, rig.study, lock.private);
  if (!subject || !locked || !secrets) throw refused(NOT_IN_BUNDLES, STILL_STORED);

  const { whereabouts } = parseJsonBytes<LockSecrets>(secrets);
  const setup = setUp(rig, storedMaterials(records, rig.study), whereabouts);
  return withSession(bench, setup, subject, locked, (session) => {
    if (session.explain && canonicalJson(session.identity.pinned) === canonicalJson(locked.pinned))
      return session.explain.bind(session);
    throw refused(
      "The model's files have changed since the run, so its tokens might be misread.",
      STILL_STORED,
    );
  }).catch((error: unknown) => {
    throw error instanceof UnfitSubject ? refused(error.finding.message, STILL_STORED) : error;
  });
}
