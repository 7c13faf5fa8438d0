import { count } from '../base/lists.ts';

/** Cohen's kappa of two raters' yes and no; null where both always said the same one thing. */
export function kappaOf(pairs: readonly [boolean, boolean][]): number | null {
  const share = (holds: (pair: [boolean, boolean]) => boolean): number => count(pairs, holds) / pairs.length;
  const [first, second] = [share(([one]) => one), share(([, other]) => other)];
  const byChance = first * second + (1 - first) * (1 - second);
  return byChance < 1 ? (share(([one, other]) => one === other) - byChance) / (1 - byChance) : null;
}
