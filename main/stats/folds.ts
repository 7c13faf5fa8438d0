import { at, count } from '../base/lists.ts';
import type { Random } from './random.ts';

export interface GroupedRow {
  group: string;
  positive: boolean;
}

interface Tally {
  positives: number;
  negatives: number;
}

/** Every fold can be scored by a model of both classes only if each class occurs in two groups. */
export function canCrossValidate(rows: readonly GroupedRow[]): boolean {
  const groups = [...tallyGroups(rows).values()];
  return (
    count(groups, (group) => group.positives > 0) > 1 && count(groups, (group) => group.negatives > 0) > 1
  );
}

/**
 * Each row's fold, from 0. Groups stay whole. In a random order, each joins the fold that has least of its
 * classes so far: folds that differ in their share of positives would bias a pooled AUROC downwards.
 */
export function assignFolds(rows: readonly GroupedRow[], folds: number, random: Random): number[] {
  const groups = tallyGroups(rows);
  const positives = count(rows, (row) => row.positive);
  const negatives = rows.length - positives;
  const filled = Array.from({ length: folds }, () => ({ positives: 0, negatives: 0 }));
  const foldOf = new Map<string, number>();
  // Groups of both classes go first: then a class's second group always finds a fold without that class.
  const isMixed = ([, group]: [string, Tally]): number => Number(group.positives > 0 && group.negatives > 0);
  for (const [name, group] of random.shuffle([...groups]).sort((a, b) => isMixed(b) - isMixed(a))) {
    const crowding = filled.map(
      (fold) =>
        (fold.positives * group.positives) / positives ** 2 +
        (fold.negatives * group.negatives) / negatives ** 2,
    );
    const emptiest = crowding.indexOf(Math.min(...crowding));
    at(filled, emptiest).positives += group.positives;
    at(filled, emptiest).negatives += group.negatives;
    foldOf.set(name, emptiest);
  }
  return rows.map(({ group }) => foldOf.get(group) ?? 0);
}

function tallyGroups(rows: readonly GroupedRow[]): Map<string, Tally> {
  const groups = new Map<string, Tally>();
  for (const { group, positive } of rows) {
    const tally = groups.get(group) ?? { positives: 0, negatives: 0 };
    tally[positive ? 'positives' : 'negatives']++;
    groups.set(group, tally);
  }
  return groups;
}
