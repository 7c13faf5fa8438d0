import type { MeasuredCell } from '../../base/cells.ts';
import { at } from '../../base/lists.ts';
import { type Confusion, outcomeOf, RATES } from '../../stats/confusion.ts';
import { smoothed } from '../../stats/smoothing.ts';
import { spreadOf } from '../classifier/summarize/spreads.ts';
import type { Grader } from '../protocol.ts';
import { dataHash } from './examples.ts';
import {
  type Figures,
  settingsOf,
  type TrainedModel,
  type TrainingRig,
  type TrainingShapes,
} from './shapes.ts';

const CURVE_POINTS = 60;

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
): TrainingShapes['summary'] {
  const trained = [...cells].flatMap(({ subject, output, grade }): TrainedModel[] => {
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
  const arms = [...Map.groupBy(trained, ({ arm }) => arm)].map(([arm, seeds]) => ({
    arm,
    subjects: seeds.map(({ subject }) => subject),
    f1: spreadOf(seeds.map(({ validation }) => validation.f1)),
    balancedAccuracy: spreadOf(seeds.map(({ validation }) => validation.balancedAccuracy)),
  }));
  return { data: dataHash(rig), trained, arms };
}
