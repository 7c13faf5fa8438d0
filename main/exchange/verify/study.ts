import { resultColumns } from '../../analysis/columns.ts';
import { analysesOf } from '../../analysis/history.ts';
import { presentColumns } from '../../analysis/present.ts';
import { correctionsOf, type Results } from '../../analysis/results.ts';
import { viewRun } from '../../analysis/run-view.ts';
import type { CellCounts, MeasuredCell } from '../../base/cells.ts';
import type { RecordOf, RunStatus } from '../../base/records.ts';
import type { Records } from '../../base/store.ts';
import { createLocale } from '../../document/locale.ts';
import { plainText } from '../../document/plain.ts';
import { recordName } from '../payloads.ts';
import { checkAmendment } from './amendments.ts';
import { checkAnalysis } from './analyses.ts';
import { checkAttempts } from './attempts.ts';
import { checkChain } from './chain.ts';
import type { Findings } from './findings.ts';
import { checkPayloads, type PayloadRules } from './payloads.ts';
import { checkLineage, checkRecords } from './records.ts';

export interface VerifiedRun extends Pick<Results, 'corrected' | 'measureAgain'> {
  run: string;
  study: string;
  status: RunStatus;
  rigHash: string;
  lock: string | null;
  /** The last link of its chain, which a report prints too. */
  head: string | null;
  cells: CellCounts;
  /** How many analyses were recomputed. */
  analyses: number;
  /** The result in one sentence, by the newest grader from the outputs that were checked. */
  headline: string;
}

export interface StudyRules extends PayloadRules {
  /** Called for each sound run with the cells of its newest analysis, which are dropped afterwards. */
  onRun?: (run: RecordOf<'run'>, cells: readonly MeasuredCell[]) => Promise<void>;
}

/** Checks all that is stored of a study. Each step relies on those before it, so it ends with the first that fails. */
export async function verifyStudy(
  records: Records,
  study: string,
  rules: StudyRules,
  findings: Findings,
): Promise<{ runs: VerifiedRun[]; payloads: number | null }> {
  const where = `study "${study}"`;
  const failed = { runs: [], payloads: null };
  if (!findings.check(where, () => checkRecords(records, study, findings))) return failed;
  const isWhole = findings.check(where, () => checkLineage(records, study, findings));
  const all = records.list('run', study);
  const chains = all.map((run) => findings.check(recordName(run), () => checkChain(records, run, findings)));
  if (!isWhole || chains.includes(false)) return failed;
  let counted = { present: 0, withheld: 0, replies: 0 };
  const countPayloads = (): typeof counted => checkPayloads(records, study, rules, findings);
  if (!findings.check(where, () => (counted = records.reading(countPayloads)))) return failed;
  if (counted.withheld > 0) {
    findings.unchecked.add(
      `The data rows and requests of the ${where}: ${counted.withheld} were withheld. Grades and figures need none of them.`,
    );
  }
  if (counted.replies > 0) {
    findings.unchecked.add(
      `The grades of ${counted.replies} replies in the ${where}: they could quote a row, and were withheld. Their stored grades are taken as they are, and the figures recomputed from those.`,
    );
  }
  for (const amendment of records.list('amendment', study))
    findings.check(recordName(amendment), () => checkAmendment(records, amendment, findings));

  const runs: VerifiedRun[] = [];
  for (const run of all) {
    let cells: MeasuredCell[] = [];
    const isSound = findings.check(recordName(run), () => {
      records.reading(() => checkAttempts(records, run, findings));
      for (const analysis of analysesOf(records, run)) {
        // Dropped first: two sets of a large run's cells would double the memory.
        cells = [];
        cells = checkAnalysis(records, run, analysis, findings);
      }
    });
    if (isSound && findings.check(recordName(run), () => runs.push(describeRun(records, run, findings))))
      await rules.onRun?.(run, cells);
  }
  return { runs, payloads: counted.present };
}

function describeRun(records: Records, run: RecordOf<'run'>, findings: Findings): VerifiedRun {
  const view = viewRun(records, run);
  if (!view.stored)
    findings.unchecked.add(
      `The last cells of ${recordName(run)}: it is ${view.status}, and no stored analysis covers them yet.`,
    );
  if (run.lock === null) {
    findings.unchecked.add(
      `The grades of ${recordName(run)}: ${run.recordedBy} gave them. It was recorded elsewhere, not locked; only its totals were recomputed.`,
    );
  }
  const { headline } = presentColumns(view, resultColumns([view]), createLocale('en'));
  return {
    run: run.id,
    study: run.study,
    status: view.status,
    rigHash: run.rig.hash,
    lock: run.lock,
    head: records.lastEntry(run.id)?.link ?? null,
    cells: view.figures().counts,
    ...correctionsOf([view]),
    analyses: view.analyses.length,
    headline: plainText(headline),
  };
}
