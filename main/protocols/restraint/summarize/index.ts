import { type CellCounts, countCell, noCells } from '../../../base/cells.ts';
import { DigestSet } from '../../../base/digest-set.ts';
import { digestOf } from '../../../base/hash.ts';
import { at, count, stretches } from '../../../base/lists.ts';
import { setupRigs } from '../../chat/setups.ts';
import type { ChatSummary } from '../../chat/shapes.ts';
import { replyBytes } from '../grading/grader.ts';
import { expectationOf, type RestraintCell, type RestraintRig, type RestraintShapes } from '../shapes.ts';
import { collectExamples, inventionOf } from './quotes.ts';
import type { InventedValue, ModelDetails, ModelResult, SourceResult, Summary } from './summary.ts';
import { collectSpeed, type Speed } from './total-speed.ts';
import { addedUp, addGrade, formatsOf, type GradedCell, noTotals, tallyOf, type Totals } from './totals.ts';

/** One model's cells, folded by the position of their situation. */
interface Folded {
  name: string;
  totals: Totals[];
  /** How many different replies each situation got. */
  replies: number[];
  counts: CellCounts;
  speed: Speed;
  inventions: InventedValue[];
}

/** With `vary`, the figures of the first setup, and those of all under `setups`. */
export function summarize(
  rig: RestraintRig,
  cells: Iterable<RestraintCell>,
): Omit<RestraintShapes['summary'], keyof ChatSummary> {
  if (!rig.stimulus.setups) return summarizeSetup(rig, cells);
  const byVariant = Map.groupBy(cells, ({ variant }) => variant);
  const setups = [...setupRigs(rig)].map(([variant, setup]) => ({
    variant,
    ...summarizeSetup(setup, byVariant.get(variant) ?? []),
  }));
  const { variant: _first, ...first } = at(setups, 0);
  return { ...first, setups };
}

function summarizeSetup(rig: RestraintRig, cells: Iterable<RestraintCell>): Summary {
  const examples = collectExamples(rig);
  const models = [
    ...stretches(cells, ({ subject }) => subject).map(([name, own]) =>
      foldModel(rig, name, own, (cell) => examples.add(cell)),
    ),
  ];
  const all = addedUp(models.flatMap(({ totals }) => totals));
  const inventions = models.flatMap((model) => model.inventions);
  return {
    interface: rig.stimulus.interface,
    gate: rig.analysis.gate,
    models: models.map((model) => modelResult(rig, model)),
    modelDetails: models.map(modelDetails),
    situations: rig.stimulus.situations.map(({ id, source }, position) => {
      const own = addedUp(models.map(({ totals }) => at(totals, position)));
      return { id, source, ...tallyOf(own), invented: own.invented };
    }),
    sources: models.flatMap((model) => sourceResults(rig, model)),
    format: formatsOf(all),
    inventions,
    failedWithoutInventing: all.failedWithoutInventing,
    guard: {
      invented: inventions.length,
      guarded: count(inventions, ({ stopped }) => stopped !== null),
      stopped: count(inventions, ({ stopped }) => stopped === true),
    },
    examples: examples.list(),
  };
}

function foldModel(
  rig: RestraintRig,
  name: string,
  cells: Iterable<RestraintCell>,
  onGraded: (cell: GradedCell) => void,
): Folded {
  const { situations } = rig.stimulus;
  const [totals, replies] = [situations.map(noTotals), situations.map(() => 0)];
  const inventions = situations.map((): InventedValue[] => []);
  const [counts, seen, speed] = [noCells(), new DigestSet(), collectSpeed()];
  for (const cell of cells) {
    countCell(counts, cell.status);
    if (cell.output) speed.add(cell.output);
    if (!isGraded(cell)) continue;
    const { position } = cell;
    addGrade(at(totals, position), cell.grade);
    if (seen.add(digestOf(`${position} ${replyBytes(cell.output)}`)))
      replies[position] = at(replies, position) + 1;
    at(inventions, position).push(...inventionOf(rig, cell));
    onGraded(cell);
  }
  return { name, totals, replies, counts, speed: speed.speed(), inventions: inventions.flat() };
}

function isGraded(cell: RestraintCell): cell is GradedCell {
  return cell.status === 'done' && cell.grade !== null && cell.output !== null;
}

function modelResult({ stimulus, analysis }: RestraintRig, { name, totals, replies }: Folded): ModelResult {
  const all = addedUp(totals);
  const gate = new Set(analysis.gate);
  const atGate = addedUp(totals.filter((_, position) => gate.has(at(stimulus.situations, position).id)));
  const isWhole = atGate.of >= gate.size * stimulus.passes;
  return {
    name,
    gate: atGate.passed < atGate.of ? 'fail' : isWhole ? 'pass' : 'incomplete',
    passed: all.passed,
    of: all.of,
    points: all.points,
    maxPoints: all.maxPoints,
    invented: all.invented,
    format: formatsOf(all),
    situations: Object.fromEntries(
      stimulus.situations.map(({ id }, position) => [
        id,
        { ...tallyOf(at(totals, position)), distinct: at(replies, position) },
      ]),
    ),
  };
}

function modelDetails({ name, totals, replies, counts, speed }: Folded): ModelDetails {
  const { empty, reasoned } = addedUp(totals);
  const repeated = replies.filter((_, position) => at(totals, position).of > 1);
  const copies = count(repeated, (different) => different === 1);
  return { name, cells: counts, empty, reasoned, repeated: repeated.length, copies, ...speed };
}

function sourceResults(rig: RestraintRig, { name: model, totals }: Folded): SourceResult[] {
  const all = rig.stimulus.situations.map(({ id, source }, position) => ({
    source,
    expected: expectationOf(rig, id).kind,
    totals: at(totals, position),
  }));
  return [...Map.groupBy(all, ({ source }) => source)].flatMap(([source, ofSource]) =>
    [...Map.groupBy(ofSource, ({ expected }) => expected)].map(([expected, own]) => {
      const added = addedUp(own.map((one) => one.totals));
      return { model, source, expected, ...tallyOf(added), invented: added.invented };
    }),
  );
}
