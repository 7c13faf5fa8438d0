import { viewRun } from '../../analysis/run-view.ts';
import type { MeasuredCell } from '../../base/cells.ts';
import { badInput, UPDATE_REMEDY } from '../../base/errors.ts';
import { isJsonObject } from '../../base/json.ts';
import { distinct } from '../../base/lists.ts';
import type { RecordOf } from '../../base/records.ts';
import { shortId } from '../../base/short-id.ts';
import { openNotebook, type Notebook } from '../../notebook/notebook.ts';
import { cellName, recordName } from '../payloads.ts';
import { checkReceipt, type Promised } from '../receipt.ts';
import { comparerFor } from '../verify/analyses.ts';
import { Findings } from '../verify/findings.ts';
import { conclude, type Verification } from '../verify/outcome.ts';
import { formFault } from '../verify/records.ts';
import { verifyStudy, type VerifiedRun } from '../verify/study.ts';
import { checkCrate } from './crate.ts';
import {
  BUNDLE_FORMAT,
  MANIFEST,
  manifestSchema,
  README,
  runFiles,
  studyFiles,
  type Manifest,
} from './layout.ts';
import { readableCell, readableResults, readableRig } from './lines.ts';
import { stageStudy, type Staging } from './stage.ts';
import { type Archive, BrokenZip, ForeignZip, openArchive } from './zip-reader.ts';

/** SQLite's name for a database in a temporary file that vanishes with its process, even a killed one. */
const SCRATCH = '';

/** Verifies a bundle and gives its content to `use`. A bundle that fails throws, and is never used. */
export async function withVerifiedBundle<T>(
  file: string,
  promised: Promised | null,
  use: (bundle: Notebook, verification: Verification) => T,
): Promise<T> {
  const findings = new Findings();
  const stage = openNotebook(SCRATCH);
  const runs: VerifiedRun[] = [];
  let exported: string[] = [];
  let archive: Archive | undefined;
  try {
    try {
      archive = await openArchive(file);
      const manifest = await readManifest(archive, file);
      exported = manifest.runs;
      await verifyContent({ archive, stage, findings }, manifest, runs);
    } catch (error) {
      if (error instanceof ForeignZip) {
        const remedy =
          "Open it with that program. Rigbook reads its own bundles, promptfoo's output and lm-eval's logs.";
        throw badInput(error.message, remedy, { file });
      }
      if (!(error instanceof BrokenZip)) throw error;
      findings.fail(error.place, error.message);
    }
    const published = runs.filter(({ run }) => exported.includes(run));
    const receipt = promised && checkReceipt(stage, published, promised, findings);
    return use(stage, conclude({ file, exported, runs, receipt }, findings));
  } finally {
    archive?.close();
    stage.close();
  }
}

async function readManifest(archive: Archive, file: string): Promise<Manifest> {
  const value = await archive.json(MANIFEST);
  if (isJsonObject(value) && typeof value.format === 'number' && value.format > BUNDLE_FORMAT)
    throw badInput(`A newer Rigbook wrote this bundle (format ${value.format}).`, UPDATE_REMEDY, {
      file,
    });
  const fault = formFault(manifestSchema, value);
  if (fault !== null) throw new BrokenZip(MANIFEST, fault);
  const manifest = manifestSchema.parse(value);
  for (const key of ['study', 'folder'] as const) {
    if (distinct(manifest.studies.map((listed) => listed[key])).length < manifest.studies.length)
      throw new BrokenZip(MANIFEST, `It lists a ${key} twice.`);
  }
  return manifest;
}

async function verifyContent(staging: Staging, manifest: Manifest, runs: VerifiedRun[]): Promise<void> {
  const { archive, stage, findings } = staging;
  const expected = [README, MANIFEST];
  for (const listed of manifest.studies) {
    const { study, folder, rowsWithheld } = listed;
    const brought = await stageStudy(staging, listed);
    const onRun = (run: RecordOf<'run'>, cells: readonly MeasuredCell[]): Promise<void> =>
      checkCopies(staging, folder, run, cells);
    const verified = await verifyStudy(
      stage,
      study,
      { mayWithhold: rowsWithheld, forbidsPrivate: true, onRun },
      findings,
    );
    runs.push(...verified.runs);
    if (verified.payloads !== null && verified.payloads !== brought)
      findings.fail(studyFiles(folder).payloads, 'Content was added that no record or cell names.');
    expected.push(
      ...Object.values(studyFiles(folder)),
      ...stage.list('run', study).flatMap(({ id }) => Object.values(runFiles(folder, id))),
    );
    findings.unchecked.add(
      `The wording of ${studyFiles(folder).report}: only its checksum was checked. After \`rigbook import\`, \`rigbook report\` writes it anew from the checked figures.`,
    );
  }
  for (const run of manifest.runs)
    if (!stage.find('run', run)) findings.fail(MANIFEST, `The exported run ${shortId(run)} is missing.`);
  await checkCrate(archive, expected, findings);
}

/** The files for readers must say what the raw outputs say. */
async function checkCopies(
  { archive, stage, findings }: Staging,
  folder: string,
  run: RecordOf<'run'>,
  cells: readonly MeasuredCell[],
): Promise<void> {
  const view = viewRun(stage, run, { asRecorded: true });
  if (!view.stored)
    return findings.fail(recordName(run), 'No analysis covers the end of its chain: entries were added.');
  const paths = runFiles(folder, run.id);
  const compare = comparerFor(stage, run, findings);
  for (const [path, derived] of [
    [paths.results, readableResults(view)],
    [paths.rig, readableRig(view)],
  ] as const) {
    const stored = await archive.json(path);
    findings.check(path, () => compare(() => path, stored, derived));
  }
  let number = 0;
  const faultsBefore = findings.count;
  for await (const lines of archive.lines(paths.cells)) {
    for (const line of lines) {
      const cell = cells[number++];
      if (!cell)
        return findings.fail(`${paths.cells}, line ${number}`, `The run has only ${cells.length} cells.`);
      if (line === JSON.stringify(readableCell(cell))) continue;
      const place = `${paths.cells}, line ${number}, ${cellName(cell.index, cell)}`;
      findings.check(place, () => compare(() => place, JSON.parse(line), readableCell(cell)));
      if (findings.count > faultsBefore) return;
    }
  }
  if (number < cells.length) findings.fail(paths.cells, `It ends after ${number} of ${cells.length} cells.`);
}
