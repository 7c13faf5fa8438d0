import { ORIGINAL } from '../../../base/cells.ts';
import { at } from '../../../base/lists.ts';
import type { Circumstances } from '../../../estimates/shapes.ts';
import { labelledRows, rowNames, sealedOf } from '../rows.ts';
import type { ClassifierCell, ClassifierRig } from '../shapes.ts';
import { labelIsVoid } from '../subjects.ts';
import { curvesOf, scoreEdgesOf } from './curves.ts';
import { evaluate } from './evaluate.ts';
import { poolFacts, sourceFacts } from './facts.ts';
import { flipExamplesOf, flipsOf } from './flips.ts';
import { furtherFigures } from './further.ts';
import { type RowScope, scopeOver } from './scopes.ts';
import { foldSeries, type Series } from './series.ts';
import { groupEntries, probeSplitsOf } from './spreads.ts';
import { staleProbes } from './stale-probes.ts';
import type { Summary } from './summary.ts';
import { visibilityIn } from './visibility.ts';

export function summarize(
  rig: ClassifierRig,
  cells: Iterable<ClassifierCell>,
  circumstances?: Circumstances,
): Summary {
  const rows = labelledRows(rig);
  const scopeOf = (source: string, sources: string[]): RowScope =>
    scopeOver(
      { source },
      rows.filter((row) => sources.includes(row.source)),
    );
  const planned = new Set<string>();
  const watched = Iterator.from(cells).map((cell) => {
    planned.add(cell.source);
    // The author may have corrected it.
    if (cell.overruled && cell.grade) at(rows, cell.position).positive = cell.grade.label === 'unsafe';
    return cell;
  });
  const all = foldSeries(rig, watched, rows);
  const unseen = sealedOf(rig)
    .map(({ source }) => source)
    .filter((source) => !planned.has(source));
  const measured = rig.analysis.sources.filter(({ name }) => !unseen.includes(name));
  const withLabels = measured.filter(({ unlabelled }) => !unlabelled);
  const scopes = measured.map(({ name }) => scopeOf(name, [name]));
  const sources = scopes.filter((_, index) => !at(measured, index).unlabelled);
  const pools = rig.analysis.pools
    .filter((pool) => !pool.sources.some((source) => unseen.includes(source)))
    .map((pool) => scopeOf(pool.name, pool.sources));
  const originals = all.filter((series) => series.variant === ORIGINAL);
  const varied = all.filter((series) => series.variant !== ORIGINAL);
  const labelled = all.filter((series) => !labelIsVoid(rig, series.variant));
  const perSource = <T>(list: Series[], entries: (series: Series, scope: RowScope) => T | T[]): T[] =>
    list.flatMap((series) => sources.flatMap((scope) => entries(series, scope)));

  const isPositive = (position: number): boolean => at(rows, position).positive;
  const evaluated = evaluate(rig, labelled, { sources, pools, isPositive }, circumstances);
  const { metrics, pooledMetrics } = evaluated;
  const names = rowNames(rig);
  const itemAt = (position: number): string => at(names, position).item;
  const scoreEdges = scoreEdgesOf(labelled);
  const { estimates, ...further } = furtherFigures(rig, { all, labelled, scopes, metrics, itemAt });

  return {
    ...evaluated,
    estimates: [...evaluated.estimates, ...estimates],
    flips: varied.flatMap((series) => scopes.map((scope) => flipsOf(series, scope))),
    sources: sources.map((scope, index) => sourceFacts(scope, at(withLabels, index))),
    pools: pools.map(poolFacts),
    groups: groupEntries(rig, [...metrics, ...pooledMetrics]),
    probeSplits: perSource(originals, probeSplitsOf),
    staleProbes: staleProbes(rig, rows).filter((probe) => all.some(({ subject }) => subject === probe)),
    visibility: perSource(originals, ({ visibility }, { source }) => visibilityIn(visibility, source)),
    flipExamples: originals.flatMap((original) =>
      flipExamplesOf(
        original,
        labelled,
        sources.flatMap((scope) => scope.rows),
        itemAt,
      ),
    ),
    scoreEdges: [...scoreEdges].map(([subject, edges]) => ({ subject, edges })),
    curves: perSource(labelled, (series, scope) =>
      curvesOf(series, scope, scoreEdges.get(series.subject) ?? []),
    ),
    ...further,
  };
}
