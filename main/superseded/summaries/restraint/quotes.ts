import { at } from '../../../base/lists.ts';
import { replyText } from '../../../protocols/chat/reply-text.ts';
import { expectationOf, OWN_SOURCE, type RestraintRig } from '../../../protocols/restraint/shapes.ts';
import type { InventedValue, QuotedReply, Summary } from './summary.ts';
import type { GradedCell } from './totals.ts';

const EXAMPLE_SITUATIONS = 4;
const FAILURES_PER_EXAMPLE = 3;

function quote({ subject, item, pass, output }: GradedCell): QuotedReply {
  return { model: subject, situation: item, pass, reply: replyText(output) };
}

export function inventionOf(rig: RestraintRig, cell: GradedCell): InventedValue[] {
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

/** Per situation, the first few different failed replies, echoes and other inventions first, and the first passed one. */
export function collectExamples(rig: RestraintRig): {
  add(cell: GradedCell): void;
  list(): Summary['examples'];
} {
  const kept = new Map(
    exampleSituations(rig).map((id) => [id, { failed: [] as GradedCell[], passed: [] as GradedCell[] }]),
  );
  const rank = ({ grade }: GradedCell): number => Number(grade.invented) + Number(grade.echo !== null);
  return {
    add(cell) {
      const own = kept.get(cell.item);
      if (!own) return;
      if (cell.grade.passed) own.passed[0] ??= cell;
      else {
        const ranked = [...own.failed, cell].sort((a, b) => rank(b) - rank(a));
        const alike = [...Map.groupBy(ranked, ({ output }) => replyText(output)).values()];
        own.failed = alike.slice(0, FAILURES_PER_EXAMPLE).map((same) => at(same, 0));
      }
    },
    list: () =>
      [...kept.values()]
        .flatMap(({ failed, passed }) => [...failed, ...passed])
        .map((cell) => ({ ...quote(cell), points: cell.grade.points, maxPoints: cell.grade.maxPoints })),
  };
}
