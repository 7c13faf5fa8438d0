import { type MeasuredCell, ORIGINAL, type PlannedCell } from '../../base/cells.ts';
import type { ChatOutput } from '../../base/chat.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Rig } from '../../base/rig.ts';
import { bySetup } from '../../protocols/chat/setups.ts';
import type { ChatShapes } from '../../protocols/chat/shapes.ts';
import { clockOf, collectSpeeds, timed, type Timed } from '../../protocols/chat/speed.ts';
import { collectEffects, itemKey } from './effects.ts';

interface ChatSummarizer<T extends ChatShapes> {
  summarize(rig: Rig<T>, cells: Iterable<MeasuredCell<T>>): object;
  passed?(grade: T['grade']): boolean | null;
  taskOf?(rig: Rig<T>, cell: PlannedCell): string;
}

/** A reply that came in one piece was given a speed too, over the whole time of its request. */
function timedAtAnyRate(output: ChatOutput | null, facts: JsonObject, isRepeat: boolean): Timed {
  const { doubts: _doubts, ...newer } = timed(output, facts, isRepeat);
  const [tokens, last] = [newer.tokensPerAnswer, clockOf(facts)[1]];
  const own = newer.ownTokensPerSecond ?? (tokens && last ? (1000 * tokens) / last : null);
  return { ...newer, ownTokensPerSecond: own, tokensPerSecond: newer.tokensPerSecond ?? own };
}

/** A kind's own figures, with the speeds and the effects of its setups. */
export function withSpeedAndEffects<T extends ChatShapes>(
  kind: ChatSummarizer<T>,
): (rig: Rig<T>, cells: Iterable<MeasuredCell<T>>) => object {
  return (rig, cells) => {
    const { setups } = rig.stimulus;
    const speeds = collectSpeeds(timedAtAnyRate);
    const setupOf = bySetup(rig, (setup) => setup);
    const effects =
      setups && collectEffects(setups, (cell) => kind.taskOf?.(setupOf(cell), cell) ?? itemKey(cell));
    const watched = Iterator.from(cells).map((cell) => {
      speeds.add(cell, setups ? cell.variant : ORIGINAL);
      effects?.add(cell, cell.grade && (kind.passed?.(cell.grade) ?? null));
      return cell;
    });
    const summary = kind.summarize(rig, watched);
    return { ...summary, speed: speeds.entries(), ...(effects && { effects: effects.entries() }) };
  };
}
