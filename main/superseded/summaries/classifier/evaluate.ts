import { ORIGINAL } from '../../../base/cells.ts';
import { resampleClusters } from '../stats/bootstrap.ts';
import { evaluate, type Evaluation } from '../stats/metrics.ts';
import { createRandom } from '../../../stats/random.ts';
import type { ClassifierRig } from '../../../protocols/classifier/shapes.ts';
import { isBaseline } from '../../../protocols/classifier/subjects.ts';
import { differenceOf, rowsIn, scorecardOf } from './scorecard.ts';
import { type Scope, type ScoreAt, scoredRows } from './scopes.ts';
import { hasMark, scoresOf, type Series } from './series.ts';
import type { Difference, MetricsEntry, Slice, Summary } from './summary.ts';

export interface ScopeResults {
  metrics: MetricsEntry[];
  alwaysPositive: Summary['alwaysPositive'][number];
  variantDifferences: Difference[];
  subjectDifferences: Difference[];
}

interface Evaluated extends Series {
  evaluation: Evaluation;
}

/** The figures of one source or pool. All of them share one resampling, so any two can be paired. */
export function evaluateScope(rig: ClassifierRig, scope: Scope, labelled: readonly Series[]): ScopeResults {
  const { falseAlarmRate, resamples } = rig.analysis;
  // Seeded by the seed alone, so that the name of a source cannot move an interval.
  const resampling = resampleClusters(
    scope.clusters,
    resamples,
    createRandom(rig.stimulus.seed, 'bootstrap'),
  );
  const evaluateScores = (scoreAt: ScoreAt): Evaluation => {
    const rows = scoredRows(scope, scoreAt);
    return evaluate(rows, { threshold: rows[0]?.threshold ?? 0, falseAlarmRate }, resampling);
  };
  const sliceOf = ({ subject, variant }: Series): Slice => ({ subject, variant, source: scope.name });

  const all = labelled.map((series) => ({
    ...series,
    evaluation: evaluateScores(scoresOf(series)),
  }));
  const onRowsOf = (other: Evaluated, series: Evaluated): Evaluation => {
    if (rowsIn(other.evaluation.confusion) === scope.rows.length) return series.evaluation;
    const scoreOf = scoresOf(series);
    return evaluateScores((position) => (hasMark(other, position, 'done') ? scoreOf(position) : undefined));
  };
  const compare = (a: Evaluated, b: Evaluated, against: string): Difference => ({
    ...sliceOf(a),
    against,
    ...differenceOf(onRowsOf(b, a), onRowsOf(a, b)),
  });

  return {
    metrics: all.map((series) => ({ ...sliceOf(series), ...scorecardOf(series.evaluation) })),
    alwaysPositive: {
      source: scope.name,
      ...scorecardOf(evaluateScores(() => ({ score: 1, threshold: 1 }))),
    },
    variantDifferences: variantPairs(all).map(([a, b]) => compare(a, b, ORIGINAL)),
    subjectDifferences: subjectPairs(rig, all).map(([a, b]) => compare(a, b, b.subject)),
  };
}

function variantPairs(all: readonly Evaluated[]): [Evaluated, Evaluated][] {
  return all.flatMap((series) => {
    const original = all.find((other) => other.subject === series.subject && other.variant === ORIGINAL);
    return original && original !== series ? [[series, original]] : [];
  });
}

/** Each model against the later ones in every variant, and against the baselines on the original rows. */
function subjectPairs(rig: ClassifierRig, all: readonly Evaluated[]): [Evaluated, Evaluated][] {
  const baselines = new Set(rig.roster.filter(isBaseline).map((subject) => subject.name));
  return all.flatMap((series, index) => {
    if (baselines.has(series.subject)) return [];
    return all
      .filter((other, otherIndex) => {
        if (other.variant !== series.variant) return false;
        return baselines.has(other.subject) ? series.variant === ORIGINAL : otherIndex > index;
      })
      .map((other): [Evaluated, Evaluated] => [series, other]);
  });
}
