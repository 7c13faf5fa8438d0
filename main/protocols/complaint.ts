import type { RigPath } from '../base/findings.ts';
import { suggest } from '../base/suggest.ts';

/** Makes the error, to be thrown, for a mistake at a path below some place in the rig. */
export type Complain = (at: RigPath, message: string, remedy: string) => Error;

export function below(complain: Complain, ...place: RigPath): Complain {
  return (at, message, remedy) => complain([...place, ...at], message, remedy);
}

/** `complain` stands at the list. */
export function requireUnique(names: readonly string[], what: string, complain: Complain): void {
  const seen = new Set<string>();
  for (const [index, name] of names.entries()) {
    if (seen.has(name))
      throw complain([index], `The ${what} "${name}" occurs twice.`, 'Rename or remove one.');
    seen.add(name);
  }
}

/** `complain` stands at the name. */
export function findNamed<T extends { name: string }>(
  list: readonly T[],
  name: string,
  what: string,
  complain: Complain,
): T {
  const found = list.find((item) => item.name === name);
  if (found) return found;
  const names = list.map((item) => item.name);
  throw complain([], `"${name}" is not ${what}.`, suggest(name, names));
}
