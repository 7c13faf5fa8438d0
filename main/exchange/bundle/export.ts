import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { viewRun, type RunView } from '../../analysis/run-view.ts';
import { storedBytes } from '../../analysis/stored-rig.ts';
import { badInput } from '../../base/errors.ts';
import type { Digest } from '../../base/hash.ts';
import { canonicalJson } from '../../base/json.ts';
import { at, distinct } from '../../base/lists.ts';
import type { RecordOf } from '../../base/records.ts';
import type { Records } from '../../base/store.ts';
import { createLocale, type Language } from '../../document/locale.ts';
import { rigbookVersion } from '../../install/layout.ts';
import type { Notebook } from '../../notebook/notebook.ts';
import { composeReport } from '../../report/compose.ts';
import { htmlPage } from '../../report/formats/html/page.ts';
import { keepAnalysisCurrent } from '../../runner/keep.ts';
import { requireAtRest } from '../../runner/revise.ts';
import { writeWhole } from '../../install/write-whole.ts';
import { chooseCargo, type Cargo } from './cargo.ts';
import { crateOf } from './crate.ts';
import {
  BUNDLE_FORMAT,
  CRATE,
  fileName,
  MANIFEST,
  README,
  runFiles,
  studyFiles,
  type Manifest,
} from './layout.ts';
import { leakFinder, requireNoTypedRows } from './leaks.ts';
import { chainLine, payloadLine, readableCell, readableResults, readableRig } from './lines.ts';
import { readmeOf } from './readme.ts';
import { snapshotOf } from './snapshot.ts';
import { BrokenZip, openArchive } from './zip-reader.ts';
import { zipStream, type PackedFile } from './zip-writer.ts';

export interface BundleOptions {
  out: string;
  withholdRows: boolean;
  allowPrivate: boolean;
  /** Of the report. */
  lang: Language;
  env: NodeJS.ProcessEnv;
}

export interface ExportedBundle {
  bytes: number;
  /** The other runs of the same studies, which travel as their history. */
  alongside: Digest[];
  rowsWithheld: boolean;
  warnings: string[];
}

type Run = RecordOf<'run'>;

/** Writes the runs with the whole history of their studies. */
export async function exportBundle(
  notebook: Notebook,
  runs: readonly Run[],
  options: BundleOptions,
): Promise<ExportedBundle> {
  const studies = distinct(runs.map(({ study }) => study));
  const all = studies.flatMap((study) => notebook.list('run', study));
  for (const run of all) requireAtRest(notebook, run);
  for (const run of all) keepAnalysisCurrent(notebook, run);
  const whole = snapshotOf(notebook, studies, () => true);
  const cargoes = studies.map((study) => {
    const leakIn = options.allowPrivate ? () => null : leakFinder(whole, study, options.env);
    return whole.reading(() => chooseCargo(whole, study, options.withholdRows, leakIn));
  });
  const warnings = options.withholdRows ? withholdingWarnings(studies, cargoes) : [];
  if (options.withholdRows) for (const study of studies) requireNoTypedRows(whole, study);
  const records = snapshotOf(whole, studies, (study, digest) =>
    at(cargoes, studies.indexOf(study)).digests.has(digest),
  );
  const manifest: Manifest = {
    format: cargoes.some(({ repliesWithheld }) => repliesWithheld.size > 0) ? BUNDLE_FORMAT : 1,
    rigbook: rigbookVersion(),
    exportedAt: new Date().toISOString(),
    runs: distinct(runs.map(({ id }) => id)),
    studies: studies.map((study, index) => ({
      study,
      folder: `${index + 1}-${fileName(study, 'study')}`,
      rowsWithheld: at(cargoes, index).rowsWithheld,
      records: records.history(study).map(({ id }) => id),
    })),
  };
  const files: PackedFile[] = [
    { path: README, description: 'How to read this bundle', lines: () => readmeOf(manifest) },
    { path: MANIFEST, description: 'The exported runs and their studies', lines: () => pretty(manifest) },
    ...cargoes.flatMap((cargo, index) => filesOfStudy(records, manifest, index, cargo, options.lang)),
    { path: CRATE, description: '', lines: (earlier) => pretty(crateOf(records, manifest, earlier)) },
  ];
  const root =
    basename(options.out)
      .replace(/\.eln$/i, '')
      .replace(/[^\p{L}\p{N}._ -]+|^\.+/gu, '-') || 'bundle';
  await writeWhole(
    options.out,
    () => zipStream(root, files, new Date(manifest.exportedAt)),
    requireWithinLimits,
  );
  return {
    bytes: statSync(options.out).size,
    alongside: all.map(({ id }) => id).filter((id) => !manifest.runs.includes(id)),
    rowsWithheld: cargoes.some(({ rowsWithheld }) => rowsWithheld),
    warnings,
  };
}

function filesOfStudy(
  records: Records,
  manifest: Manifest,
  index: number,
  cargo: Cargo,
  lang: Language,
): PackedFile[] {
  const { study, folder } = at(manifest.studies, index);
  const paths = studyFiles(folder);
  const runs = records.list('run', study);
  // The report and the cells' file both need an exported run's cells, so its view is kept for both.
  const exported = manifest.runs
    .flatMap((id) => runs.filter((run) => run.id === id))
    .map((run) => viewRun(records, run));
  const viewOf = (run: Run): RunView =>
    (exported.find((view) => view.run.id === run.id) ?? viewRun(records, run)).recorded();
  const report = (): string => {
    const views = exported.filter(({ rig }) => rig.kind === at(exported, 0).rig.kind);
    return htmlPage(
      composeReport(views, { locale: createLocale(lang), format: 'html', withhold: cargo.rowsWithheld }),
    );
  };
  return [
    {
      path: paths.records,
      description: "The study's history",
      lines: () => records.history(study).map(canonicalJson),
    },
    {
      path: paths.payloads,
      description: 'Raw bytes by their SHA-256',
      lines: () =>
        cargo.digests.values().map((digest) => payloadLine(digest, storedBytes(records, study, digest))),
    },
    ...runs.flatMap((run): PackedFile[] => {
      const { chain, rig, results, cells } = runFiles(folder, run.id);
      return [
        {
          path: chain,
          description: "A run's hash chain",
          lines: () => Iterator.from(records.entries(run.id)).map(chainLine),
        },
        { path: rig, description: "A run's rig", lines: () => pretty(readableRig(viewOf(run))) },
        { path: results, description: "A run's figures", lines: () => pretty(readableResults(viewOf(run))) },
        {
          path: cells,
          description: "A run's outputs and grades",
          lines: () =>
            viewOf(run)
              .cells()
              .values()
              .map((cell) => JSON.stringify(readableCell(cell))),
        },
      ];
    }),
    { path: paths.report, description: 'The report', lines: () => [report()] },
  ];
}

function withholdingWarnings(studies: readonly string[], cargoes: readonly Cargo[]): string[] {
  return studies.flatMap((study, index) => {
    if (!at(cargoes, index).rowsWithheld) {
      throw badInput(
        `The study "${study}" has no data rows to withhold: its prompts are part of its rig, which always travels.`,
        'Export it without --withhold-rows if they may be published.',
      );
    }
    const replies = at(cargoes, index).repliesWithheld.size;
    if (replies === 0) return [];
    return `${replies} replies of "${study}" could quote a row, and stay here too. A reader can recompute the figures from their grades, but cannot check those grades.`;
  });
}

/** A bundle that its readers would refuse must not be handed out. */
async function requireWithinLimits(file: string): Promise<void> {
  try {
    (await openArchive(file)).close();
  } catch (error) {
    throw error instanceof BrokenZip
      ? badInput(error.message, 'Export fewer studies, or add --withhold-rows.')
      : error;
  }
}

function pretty(value: object): string[] {
  return [JSON.stringify(value, null, 2)];
}
