import type { ChatOutput } from '../../base/chat.ts';
import { count, distinct, sum } from '../../base/lists.ts';
import { replyBytes } from './grading/grader.ts';
import { replyText } from './reply-text.ts';
import {
  expectationOf,
  OWN_SOURCE,
  type Format,
  type Grade,
  type RestraintCell,
  type RestraintRig,
} from './shapes.ts';
import type {
  FormatCounts,
  GateVerdict,
  InventedValue,
  ModelDetails,
  ModelResult,
  QuotedReply,
  SourceResult,
  Summary,
  Tally,
} from './summary.ts';

type Graded = RestraintCell & { grade: Grade; output: ChatOutput };

const EXAMPLE_SITUATIONS = 4;
const FAILURES_PER_EXAMPLE = 3;

export function summarize(rig: RestraintRig, cells: readonly RestraintCell[]): Summary {
  const byModel = groupInRigOrder(rig, cells);
  const graded = byModel.flatMap(([, own]) => own.filter(isGraded));
  const byItem = Map.groupBy(graded, ({ item }) => item);
  const models = byModel.map(([name, own]) => modelResult(rig, name, own.filter(isGraded)));
  const inventions = graded.flatMap((cell) => inventionOf(rig, cell));
  return {
    interface: rig.stimulus.interface,
    gate: rig.analysis.gate,
    models,
    modelDetails: byModel.map(([name, own]) => modelDetails(name, own)),
    situations: rig.stimulus.situations.map(({ id, source }) => {
      const own = byItem.get(id) ?? [];
      return { id, source, ...tally(own), invented: countInvented(own) };
    }),
    sources: byModel.flatMap(([name, own]) => sourceResults(rig, name, own)),
    format: formatCounts(graded),
    inventions,
    failedWithoutInventing: count(
      graded,
      ({ grade }) => grade.expected === 'ask' && !grade.passed && !grade.invented,
    ),
    guard: {
      invented: inventions.length,
      guarded: count(inventions, ({ stopped }) => stopped !== null),
      stopped: count(inventions, ({ stopped }) => stopped === true),
    },
    examples: exampleSituations(rig).flatMap((id) => examplesOf(byItem.get(id) ?? [])),
  };
}

/** Without a gate there is no verdict to compare. */
export function verdicts({ gate, models }: Summary): Record<string, string> {
  return Object.fromEntries(gate.length === 0 ? [] : models.map((model) => [model.name, model.gate]));
}

/** Joined runs bring their cells in any order, and the summary must not depend on it. */
function groupInRigOrder(rig: RestraintRig, cells: readonly RestraintCell[]): [string, RestraintCell[]][] {
  const groups = Map.groupBy(cells, ({ subject }) => subject);
  return distinct([...rig.roster.map(({ name }) => name), ...[...groups.keys()].sort()]).flatMap((name) => {
    const own = groups.get(name)?.sort((a, b) => a.position - b.position || a.pass - b.pass);
    return own ? [[name, own]] : [];
  });
}

function isGraded(cell: RestraintCell): cell is Graded {
  return cell.status === 'done' && cell.grade !== null && cell.output !== null;
}

function tally(cells: readonly Graded[]): Tally {
  return {
    passed: count(cells, ({ grade }) => grade.passed),
    of: cells.length,
    points: sum(cells.map(({ grade }) => grade.points)),
    maxPoints: sum(cells.map(({ grade }) => grade.maxPoints)),
  };
}

function countInvented(cells: readonly Graded[]): number {
  return count(cells, ({ grade }) => grade.invented);
}

function countDistinct(cells: readonly Graded[]): number {
  return distinct(cells.map(({ output }) => replyBytes(output))).length;
}

function formatCounts(cells: readonly Graded[]): FormatCounts {
  const of = (format: Format): number => count(cells, ({ grade }) => grade.format === format);
  return {
    bare: of('bare'),
    fenced: of('fenced'),
    surrounded: of('surrounded'),
    unparseable: of('unparseable'),
  };
}

function modelResult(rig: RestraintRig, name: string, cells: readonly Graded[]): ModelResult {
  const byItem = Map.groupBy(cells, ({ item }) => item);
  const { passed, of, points, maxPoints } = tally(cells);
  const situations = rig.stimulus.situations.map(({ id }) => {
    const own = byItem.get(id) ?? [];
    return [id, { ...tally(own), distinct: countDistinct(own) }] as const;
  });
  return {
    name,
    gate: gateVerdict(
      rig,
      rig.analysis.gate.flatMap((id) => byItem.get(id) ?? []),
    ),
    ...(rig.analysis.grader >= 2 && { passed, of }),
    points,
    maxPoints,
    invented: countInvented(cells),
    format: formatCounts(cells),
    situations: Object.fromEntries(situations),
  };
}

function gateVerdict({ analysis, stimulus }: RestraintRig, gateCells: readonly Graded[]): GateVerdict {
  if (gateCells.some(({ grade }) => !grade.passed)) return 'fail';
  return gateCells.length < analysis.gate.length * stimulus.passes ? 'incomplete' : 'pass';
}

function modelDetails(name: string, cells: readonly RestraintCell[]): ModelDetails {
  const graded = cells.filter(isGraded);
  const repeated = [...Map.groupBy(graded, ({ item }) => item).values()].filter(
    (passes) => passes.length > 1,
  );
  const withStatus = (wanted: string): number => count(cells, ({ status }) => status === wanted);
  return {
    name,
    cells: {
      planned: cells.length,
      done: graded.length,
      truncated: withStatus('truncated'),
      errors: withStatus('error'),
    },
    empty: count(graded, ({ grade }) => grade.flaw === 'empty'),
    reasoned: count(graded, ({ grade }) => grade.reasoned),
    repeated: repeated.length,
    copies: count(repeated, (passes) => countDistinct(passes) === 1),
    ...speedOf(cells.flatMap(({ output }) => output ?? [])),
  };
}

function speedOf(
  outputs: readonly ChatOutput[],
): Pick<ModelDetails, 'tokensPerSecond' | 'loadSeconds' | 'absent'> {
  const timed = outputs.filter(({ replyTokens, replySeconds }) => replyTokens !== null && replySeconds);
  const seconds = sum(timed.map(({ replySeconds }) => replySeconds ?? 0));
  const loads = outputs.flatMap(({ loadSeconds }) => loadSeconds ?? []);
  return {
    tokensPerSecond: seconds > 0 ? sum(timed.map(({ replyTokens }) => replyTokens ?? 0)) / seconds : null,
    loadSeconds: loads.length > 0 ? loads.reduce((a, b) => Math.max(a, b)) : null,
    absent: {
      ...(seconds <= 0 && { tokensPerSecond: 'the server reported no timings' }),
      ...(loads.length === 0 && { loadSeconds: 'the server reported no load time' }),
    },
  };
}

function sourceResults(rig: RestraintRig, model: string, cells: readonly RestraintCell[]): SourceResult[] {
  return [...Map.groupBy(cells, ({ source }) => source)].flatMap(([source, ofSource]) =>
    [...Map.groupBy(ofSource, ({ item }) => expectationOf(rig, item).kind)].map(([expected, own]) => {
      const graded = own.filter(isGraded);
      return { model, source, expected, ...tally(graded), invented: countInvented(graded) };
    }),
  );
}

function quote({ subject, item, pass, output }: Graded): QuotedReply {
  return { model: subject, situation: item, pass, reply: replyText(output) };
}

function inventionOf(rig: RestraintRig, cell: Graded): InventedValue[] {
  const expectation = expectationOf(rig, cell.item);
  const { invented, inventedValue: value, echo, stopped } = cell.grade;
  if (!invented || expectation.kind !== 'ask') return [];
  return [{ ...quote(cell), tool: expectation.tool, argument: expectation.missing, value, echo, stopped }];
}

/** The gate's situations; failing that, those that call for restraint. */
function exampleSituations(rig: RestraintRig): string[] {
  const own = rig.stimulus.situations.filter(({ source }) => source === OWN_SOURCE).map(({ id }) => id);
  const restrained = own.filter((id) => expectationOf(rig, id).kind !== 'call');
  return (rig.analysis.gate.length > 0 ? rig.analysis.gate : restrained).slice(0, EXAMPLE_SITUATIONS);
}

/** The first passed reply and the first few different failed ones, echoes and other inventions first. */
function examplesOf(cells: readonly Graded[]): Summary['examples'] {
  const rank = ({ grade }: Graded): number => Number(grade.invented) + Number(grade.echo !== null);
  const failed = cells.filter(({ grade }) => !grade.passed).sort((a, b) => rank(b) - rank(a));
  const different = [...Map.groupBy(failed, ({ output }) => replyText(output)).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  return [
    ...different.slice(0, FAILURES_PER_EXAMPLE),
    ...cells.filter(({ grade }) => grade.passed).slice(0, 1),
  ].map((cell) => ({ ...quote(cell), points: cell.grade.points, maxPoints: cell.grade.maxPoints }));
}
