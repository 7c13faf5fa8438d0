import { type MeasuredCell, ORIGINAL, type PlannedCell } from '../../base/cells.ts';
import type { Rig } from '../../base/rig.ts';
import { bySetup } from '../../protocols/chat/setups.ts';
import type { ChatShapes } from '../../protocols/chat/shapes.ts';
import { collectSpeeds } from '../../protocols/chat/speed.ts';
import { collectEffects, itemKey } from './effects.ts';

interface ChatSummarizer<T extends ChatShapes> {
  summarize(rig: Rig<T>, cells: Iterable<MeasuredCell<T>>): object;
  passed?(grade: T['grade']): boolean | null;
  taskOf?(rig: Rig<T>, cell: PlannedCell): string;
}

/** A kind's own figures, with the speeds and the effects of its setups. */
export function withSpeedAndEffects<T extends ChatShapes>(
  kind: ChatSummarizer<T>,
): (rig: Rig<T>, cells: Iterable<MeasuredCell<T>>) => object {
  return (rig, cells) => {
    const { setups } = rig.stimulus;
    const speeds = collectSpeeds();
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
