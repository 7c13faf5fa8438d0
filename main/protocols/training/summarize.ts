import type { MeasuredCell } from '../../base/cells.ts';
import { at } from '../../base/lists.ts';
import { conclude } from '../../estimates/conclude.ts';
import { scopeOf } from '../../estimates/estimate.ts';
import type { Circumstances, Measures, Scope } from '../../estimates/shapes.ts';
import { type Confusion, outcomeOf, RATES } from '../../stats/confusion.ts';
import { smoothed } from '../../stats/smoothing.ts';
import { BALANCED_ACCURACY, counting, F1, type Scored } from '../classifier/measures.ts';
import { betterBySeeds } from '../classifier/seeds.ts';
import { spreadOf } from '../classifier/summarize/spreads.ts';
import type { Grader } from '../protocol.ts';
import { dataHash } from './examples.ts';
import {
  type Figures,
  settingsOf,
  type TrainedArm,
  type TrainedModel,
  type TrainingRig,
  type TrainingShapes,
} from './shapes.ts';

const CURVE_POINTS = 60;

export const MEASURES: Measures<Scored> = {
  list: [BALANCED_ACCURACY, F1],
  digits: { f1: 2, balancedAccuracy: 2, loss: 2 },
};

export function grader({ stimulus, analysis }: TrainingRig): Grader<TrainingShapes> {
  const labels = stimulus.validation.flatMap((source) => source.labels);
  return (_cell, { scores }) => {
    const confusion = { tp: 0, fp: 0, fn: 0, tn: 0 };
    labels.forEach(
      (label, row) => confusion[outcomeOf(label === 1, at(scores, row) >= analysis.threshold)]++,
    );
    return confusion;
  };
}

/** Validation rows have both labels, so both figures are defined. */
export function figuresFrom<C extends Confusion>(counts: C): C & Figures {
  return { ...counts, f1: RATES.f1(counts), balancedAccuracy: RATES.balancedAccuracy(counts) };
}

export function summarize(
  rig: TrainingRig,
  cells: Iterable<MeasuredCell<TrainingShapes>>,
  circumstances?: Circumstances,
): TrainingShapes['summary'] {
  const all = [...cells];
  const trained = all.flatMap(({ subject, output, grade }): TrainedModel[] => {
    const own = rig.roster.find(({ name }) => name === subject);
    if (!own || !output || !grade) return [];
    const { arm, seed, recipe } = settingsOf(own);
    const { scores: _scores, losses, validations, ...told } = output;
    return [
      {
        ...told,
        subject,
        arm,
        seed,
        validation: figuresFrom(grade),
        steps: losses.length,
        curve: smoothed(losses, CURVE_POINTS),
        validations: validations.map(figuresFrom),
        rule: recipe.checkpoint,
      },
    ];
  });
  const arms = [...Map.groupBy(trained, ({ arm }) => arm)].map(([arm, seeds]): TrainedArm => ({
    arm,
    subjects: seeds.map(({ subject }) => subject),
    f1: spreadOf(seeds.map(({ validation }) => validation.f1)),
    balancedAccuracy: spreadOf(seeds.map(({ validation }) => validation.balancedAccuracy)),
  }));
  const { series, scope } = validationOf(rig, all);
  const seeds = arms.map(
    ({ arm, subjects }) => [arm, series.filter(({ subject }) => subjects.includes(subject))] as const,
  );
  const betterThan = betterBySeeds(new Map(seeds), scope);
  return {
    data: dataHash(rig),
    trained,
    arms: arms.map((arm) => ({ ...arm, betterThan: betterThan(arm.arm) })),
    ...conclude({ ...circumstances, measures: MEASURES.list, series, scopes: [scope] }).estimated,
  };
}

/** The validation rows are the items here. */
function validationOf(
  { stimulus, analysis }: TrainingRig,
  cells: readonly MeasuredCell<TrainingShapes>[],
): { series: Scored[]; scope: Scope } {
  const rows = stimulus.validation.flatMap(({ name, labels, tasks }) =>
    labels.map((label, row) => ({
      label,
      task: tasks ? at(tasks.digests, at(tasks.ofRow, row)) : `${name} ${row}`,
    })),
  );
  const series = cells.flatMap(({ subject, variant, output, grade }) => {
    if (!output || !grade) return [];
    const { scores } = output;
    const isPositive = (row: number): boolean => at(rows, row).label === 1;
    return counting({
      subject,
      variant,
      scores,
      isPositive,
      predicted: (row: number) => at(scores, row) >= analysis.threshold,
    });
  });
  return { series, scope: scopeOf({ source: 'rig' }, [...rows.keys()], (row) => at(rows, row).task) };
}
