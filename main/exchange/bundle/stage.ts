import { MOST_CELLS } from '../../base/cells.ts';
import { at } from '../../base/lists.ts';
import type { RecordOf, StudyRecord } from '../../base/records.ts';
import { shortId } from '../../base/short-id.ts';
import type { Notebook } from '../../notebook/notebook.ts';
import { recordName } from '../payloads.ts';
import type { Findings } from '../verify/findings.ts';
import { recordFault } from '../verify/records.ts';
import { MANIFEST, runFiles, studyFiles, type Manifest } from './layout.ts';
import { readChainLine, readPayloadLine } from './lines.ts';
import type { Archive } from './zip-reader.ts';

/** A bundle on its way into a scratch notebook, where the checks of a notebook then apply to it. */
export interface Staging {
  archive: Archive;
  stage: Notebook;
  findings: Findings;
}

/** Returns how many payloads the study brought. */
export async function stageStudy(staging: Staging, listed: Manifest['studies'][number]): Promise<number> {
  const { stage } = staging;
  const { study, folder } = listed;
  await stageRecords(staging, listed);
  for (const run of stage.list('run', study)) await stageChain(staging, folder, run);
  return eachLine(staging, studyFiles(folder).payloads, (line) => {
    const payload = readPayloadLine(line);
    if (!payload) return 'It is not a payload.';
    const isIntact = stage.addPayload(study, payload.bytes) === payload.digest;
    return isIntact ? null : `It was edited: its bytes do not give the digest ${shortId(payload.digest)}.`;
  });
}

async function stageRecords(
  staging: Staging,
  { study, folder, records }: Manifest['studies'][number],
): Promise<void> {
  const path = studyFiles(folder).records;
  const found: string[] = [];
  const isRead = staging.findings.count;
  await eachLine(staging, path, (line) => {
    const record = JSON.parse(line) as StudyRecord;
    const fault = recordFault(record);
    if (fault !== null) return fault;
    found.push(record.id);
    if (record.study !== study) return `The ${recordName(record)} is of another study.`;
    if (record.type === 'run' && record.planned > MOST_CELLS)
      return `The ${recordName(record)} has over ${MOST_CELLS} cells.`;
    return staging.stage.addRecord(record) ? null : `The ${recordName(record)} stands here twice.`;
  });
  if (staging.findings.count > isRead || found.join() === records.join()) return;
  const first = records.findIndex((id, index) => id !== found[index]);
  staging.findings.fail(
    `${path}, line ${(first < 0 ? records.length : first) + 1}`,
    first < 0
      ? `A record was added that ${MANIFEST} does not list.`
      : `The record ${shortId(at(records, first))} belongs here: one was removed, added or moved.`,
  );
}

async function stageChain(staging: Staging, folder: string, run: RecordOf<'run'>): Promise<void> {
  let isInStep = true;
  await eachLine(staging, runFiles(folder, run.id).chain, (line, number) => {
    const entry = readChainLine(line);
    if (!entry) return 'It is not an entry of a chain.';
    JSON.parse(entry.body);
    // Stored where it stands, so that the check of the links names the cell.
    staging.stage.addEntry(run.id, { ...entry, seq: number });
    if (entry.seq === number || !isInStep) return null;
    isInStep = false;
    return `Entry ${entry.seq} stands where entry ${number} belongs: one was removed, added or moved.`;
  });
}

/** `take` returns what is wrong with a line, or null. Returns the number of lines. */
async function eachLine(
  { archive, stage, findings }: Staging,
  path: string,
  take: (line: string, number: number) => string | null,
): Promise<number> {
  let number = 0;
  const faultsBefore = findings.count;
  for await (const lines of archive.lines(path)) {
    stage.transaction(() => {
      for (const line of lines) {
        const place = `${path}, line ${++number}`;
        findings.check(place, () => {
          const fault = take(line, number);
          if (fault !== null) findings.fail(place, fault);
        });
      }
    });
    // Millions of bad lines would take minutes and say no more.
    if (findings.count - faultsBefore > 1000) break;
  }
  return number;
}
