import { ORIGINAL } from '../../base/cells.ts';
import { isJsonObject } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import type { PackingFacts, ScoreOutput } from '../../base/rows.ts';
import { outcomeOf } from '../../stats/confusion.ts';
import type { Comparable, Grader } from '../protocol.ts';
import { classOf, labelledRows, type LabelledRow } from './rows.ts';
import type { ClassifierCell, ClassifierRig, ClassifierShapes, Grade } from './shapes.ts';
import { labelIsVoid, thresholder } from './subjects.ts';

export function grader(rig: ClassifierRig): Grader<ClassifierShapes> {
  const thresholders = new Map(rig.roster.map(({ name }) => [name, thresholder(rig, name)]));
  const rows = labelledRows(rig);
  return (cell, output, baseline) => {
    const row = at(rows, cell.position);
    // A row's variants are in its fold, so they share its threshold.
    const threshold = thresholders.get(cell.subject)?.(output.threshold) ?? rig.analysis.threshold;
    const predicted = output.score >= threshold;
    const grade: Grade = {
      label: classOf(row.positive),
      predicted: classOf(predicted),
      outcome: labelIsVoid(rig, cell.variant) ? null : outcomeOf(row.positive, predicted),
    };
    if (cell.variant === ORIGINAL) return { ...grade, ...originalFacts(cell, row) };
    if (baseline?.status !== 'done' || !baseline.output) return grade;
    grade.inputChanged = cell.request !== baseline.request;
    grade.flipped = predicted !== baseline.output.score >= threshold;
    return grade;
  };
}

function originalFacts(cell: ClassifierCell, row: LabelledRow): Partial<Grade> {
  const packing = packingOf(cell);
  const facts: Partial<Grade> = {};
  if (row.nameStyle !== null) facts.nameStyle = row.nameStyle;
  if (packing?.descriptionVisible !== undefined) facts.descriptionVisible = packing.descriptionVisible;
  if (packing) facts.cut = Object.values(packing.tokens).some(([kept, total]) => kept < total);
  return facts;
}

export function packingOf({ facts }: ClassifierCell): PackingFacts | null {
  return isJsonObject(facts.tokens) ? (facts as unknown as PackingFacts) : null;
}

export function comparable(output: ScoreOutput, grade: Grade): Comparable {
  return {
    bytes: JSON.stringify(output.content ?? output.logits ?? output.score),
    parsed: grade.predicted,
    score: output.score,
    withheld: output.withheld,
  };
}
