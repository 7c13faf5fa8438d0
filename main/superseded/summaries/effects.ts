import type { CellKey, MeasuredCell, PlannedCell } from '../../base/cells.ts';
import { at, keptIn, sum } from '../../base/lists.ts';
import type { Resampling } from './stats/bootstrap.ts';
import { type Bounds, ratioOf, standardResampling, type Term } from './stats/shares.ts';
import { variantOf } from '../../protocols/chat/setups.ts';
import type { ChatShapes, VariedSetup } from '../../protocols/chat/shapes.ts';
import { secondsOf } from '../../protocols/chat/speed.ts';

/** What a level of a factor changes against the factor's first, with all else equal. */
export interface FactorEffect {
  subject: string;
  factor: string;
  level: string;
  against: string;
  /** In the share of passed cells; null where no item was graded on both sides. */
  difference: number | null;
  interval: Bounds | null;
  /** The items that were graded on both sides, and the cells of either that were not graded. */
  items: number;
  ungraded: number;
  /** How many times as long a cell takes; cells that loaded the model are left out. */
  secondsRatio: number | null;
  /** Items that pass more often, and less often. */
  fixed: ChangedItems;
  broken: ChangedItems;
}

export interface ChangedItems {
  count: number;
  /** The first few. */
  items: string[];
}

/** One item's cells in one setup. */
interface Tallied {
  passed: number;
  of: number;
  ungraded: number;
  seconds: number;
  timed: number;
}

const MOST_LISTED = 100;

/** `taskOf` names what is resampled together. */
export function collectEffects(
  setups: readonly VariedSetup[],
  taskOf: (cell: PlannedCell) => string,
): { add(cell: MeasuredCell<ChatShapes>, passed: boolean | null): void; entries(): FactorEffect[] } {
  const clusters = new Map<string, number>();
  const subjects = new Map<string, Map<string, Item>>();
  return {
    add(cell, passed) {
      const task = taskOf(cell);
      if (!clusters.has(task)) clusters.set(task, clusters.size);
      const items = keptIn(subjects, cell.subject, () => new Map<string, Item>());
      const item = keptIn(items, itemKey(cell), (): Item => ({
        name: cell.item,
        cluster: clusters.get(task) ?? 0,
        setups: new Map(),
      }));
      const tally = keptIn(item.setups, cell.variant, () => ({
        passed: 0,
        of: 0,
        ungraded: 0,
        seconds: 0,
        timed: 0,
      }));
      const seconds = cell.facts.warm === false ? null : secondsOf(cell);
      if (seconds !== null) [tally.seconds, tally.timed] = [tally.seconds + seconds, tally.timed + 1];
      if (passed !== null) [tally.passed, tally.of] = [tally.passed + Number(passed), tally.of + 1];
      else if (cell.status !== 'done') tally.ungraded++;
    },
    entries() {
      const resampling = standardResampling(clusters.size);
      return [...subjects].flatMap(([subject, items]) =>
        contrastsOf(setups).map(({ pairs, ...names }) => ({
          subject,
          ...names,
          ...effectOf([...items.values()], pairs, resampling),
        })),
      );
    },
  };
}

export function itemKey({ source, item }: CellKey): string {
  return JSON.stringify([source, item]);
}

interface Item {
  name: string;
  cluster: number;
  setups: Map<string, Tallied>;
}

export interface Contrast extends Pick<FactorEffect, 'factor' | 'level' | 'against'> {
  /** The variants that differ in just this. */
  pairs: [own: string, other: string][];
}

export function contrastsOf(setups: readonly VariedSetup[]): Contrast[] {
  return at(setups, 0).levels.flatMap(([factor, against], place) =>
    [...Map.groupBy(setups, ({ levels }) => at(levels, place)[1])].slice(1).map(([level, own]) => ({
      factor,
      level,
      against,
      pairs: own.map(({ variant, levels }): [string, string] => [
        variant,
        variantOf(levels.with(place, [factor, against])),
      ]),
    })),
  );
}

function effectOf(
  items: readonly Item[],
  pairs: Contrast['pairs'],
  resampling: Resampling,
): Omit<FactorEffect, keyof Contrast | 'subject'> {
  const seconds = { own: 0, other: 0 };
  let ungraded = 0;
  const changes = items.flatMap(({ name, cluster, setups }) => {
    const differences = pairs.flatMap((pair) => {
      const [own, other] = pair.map((variant) => setups.get(variant));
      if (!own || !other) return [];
      ungraded += own.ungraded + other.ungraded;
      if (own.timed > 0 && other.timed > 0) {
        seconds.own += own.seconds / own.timed;
        seconds.other += other.seconds / other.timed;
      }
      return own.of > 0 && other.of > 0 ? own.passed / own.of - other.passed / other.of : [];
    });
    return differences.length > 0 ? { name, cluster, change: sum(differences) / differences.length } : [];
  });
  const { value, interval } = ratioOf(
    changes.map(({ cluster, change }): Term => [cluster, change, 1]),
    resampling,
  );
  const changed = (sign: number): ChangedItems => {
    const names = changes.filter(({ change }) => change * sign > 1e-9).map(({ name }) => name);
    return { count: names.length, items: names.slice(0, MOST_LISTED) };
  };
  const secondsRatio = seconds.other > 0 ? seconds.own / seconds.other : null;
  return {
    difference: value,
    interval,
    items: changes.length,
    ungraded,
    secondsRatio,
    fixed: changed(1),
    broken: changed(-1),
  };
}
