import { ORIGINAL } from '../../../base/cells.ts';
import type { RigPath } from '../../../base/findings.ts';
import { suggest } from '../../../base/suggest.ts';
import type { RigFiles } from '../../rig-files.ts';
import type { ClassifierSource } from '../schema.ts';
import type { LabelClass } from '../shapes.ts';

export interface NamedVariant {
  name: string;
  variant: string;
  only: LabelClass | null;
  at: RigPath;
}

/** Listing `original` is allowed and changes nothing. */
export function namedVariants({ variants }: ClassifierSource): NamedVariant[] {
  return variants.flatMap((entry, index): NamedVariant[] => {
    const at = ['variants', index];
    if (typeof entry === 'string')
      return entry === ORIGINAL ? [] : [{ name: entry, variant: entry, only: null, at }];
    const { variant, only = null, name = only ? `${variant}-${only}` : variant } = entry;
    return [{ name, variant, only, at }];
  });
}

/** All that can be wrong with a rig's names, before any data file is read. */
export function checkNames(source: ClassifierSource, files: RigFiles): void {
  const requireDistinct = (what: string, named: { name: string; at: RigPath }[]): void => {
    const again = named.find(({ name }, index) => named.findIndex((other) => other.name === name) < index);
    if (again)
      throw files.problem(again.at, `Two ${what} are called "${again.name}".`, 'Rename or remove one.');
  };
  const sources = source.data.map((data, index) => ({ name: data.source, at: ['data', index, 'source'] }));
  const pools = source.pools.map(({ name }, index) => ({ name, at: ['pools', index, 'name'] }));
  requireDistinct('sources', sources);
  requireDistinct('sources or pools', [...sources, ...pools]);
  requireDistinct('variants', [{ name: ORIGINAL, at: [] }, ...namedVariants(source)]);
  requireDistinct(
    'subjects',
    source.subjects.map(({ name }, index) => ({ name, at: ['subjects', index, 'name'] })),
  );

  const known = sources.map(({ name }) => name);
  source.pools.forEach((pool, poolIndex) =>
    pool.sources.forEach((name, index) => {
      if (known.includes(name)) return;
      const at = ['pools', poolIndex, 'sources', index];
      throw files.problem(at, `There is no source "${name}".`, suggest(name, known));
    }),
  );
}
