import { at } from '../../main/base/lists.ts';

/** What one turn measured, by name. Null where this platform cannot tell. */
export type Sample = Record<string, number | null>;

/**
 * Each contestant's medians. Every round gives each one turn, and another goes first each time, so that
 * a machine whose speed drifts favours none.
 */
export async function interleave<Name extends string, S extends Sample>(
  rounds: number,
  contestants: Record<Name, () => Promise<S>>,
): Promise<Record<Name, S>> {
  const turns = Object.entries<() => Promise<S>>(contestants).map(([name, measure]) => ({
    name,
    measure,
    samples: [] as S[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const place of turns.keys()) {
      const { name, measure, samples } = at(turns, (round + place) % turns.length);
      if (process.stderr.isTTY) process.stderr.write(`\rRound ${round + 1} of ${rounds}: ${name}\x1b[K`);
      samples.push(await measure());
    }
  }
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  return Object.fromEntries(turns.map(({ name, samples }) => [name, mediansOf(samples)])) as Record<Name, S>;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (at(sorted, (sorted.length - 1) >> 1) + at(sorted, sorted.length >> 1)) / 2;
}

function mediansOf(samples: readonly Sample[]): Sample {
  return Object.fromEntries(
    Object.keys(at(samples, 0)).map((key) => {
      const known = samples.flatMap((sample) => sample[key] ?? []);
      return [key, known.length === 0 ? null : median(known)];
    }),
  );
}

/** The 95th percentile. */
export function nearlyWorst(times: readonly number[]): number {
  return at(
    times.toSorted((a, b) => a - b),
    Math.floor(0.95 * (times.length - 1)),
  );
}
