/**
 * Intervals over tasks, whose rows need not be independent. A small sample often lacks the rare task that would widen
 * them, so each variance counts two imagined tasks more, one at either end of the scale.
 */
import jStat from 'jstat';
import { at, sum } from '../base/lists.ts';

export const ALPHA = 0.05;

export interface Bounds {
  low: number;
  high: number;
}

export interface Moments {
  /** NaN where it is undefined. */
  value: number;
  variance: number;
  /** How far one task can move the value: 1/n for n tasks of equal size. */
  step: number;
}

/** A figure to first order: `influence` is what each task adds to its error. */
export interface Linearised extends Omit<Moments, 'variance'> {
  influence: Float64Array;
}

export interface Statistic extends Linearised {
  interval: Bounds;
}

/** The sum of `k` over that of `n`, both by task. */
export function ratioOf(k: Float64Array, n: Float64Array): Linearised {
  const whole = sum(n);
  const value = sum(k) / whole;
  const influence = k.map((own, task) => (own - value * at(n, task)) / whole);
  return { value, influence, step: dot(n, n) / whole ** 2 };
}

/** Where each task is one trial, its interval is Clopper and Pearson's. */
export function shareOf(k: Float64Array, n: Float64Array): Statistic {
  const ratio = ratioOf(k, n);
  return { ...ratio, interval: clopperPearson(ratio.value, Math.min(sum(n), effectiveSize(ratio))) };
}

/** How many independent trials would give a share this variance (Korn and Graubard, 1998). */
export function effectiveSize(share: Linearised): number {
  const { value, variance, step } = withImagined(momentsOf(share), 0, 1);
  return (value * (1 - value)) / variance / (1 + 2 * step);
}

export function clopperPearson(share: number, trials: number): Bounds {
  const [hits, misses] = [share * trials, (1 - share) * trials];
  return {
    low: hits > 0 ? jStat.ibetainv(ALPHA / 2, hits, misses + 1) : 0,
    high: misses > 0 ? 1 - jStat.ibetainv(ALPHA / 2, misses, hits + 1) : 1,
  };
}

/** Σ weight × part. */
export function combined(parts: readonly Linearised[], weights: readonly number[]): Linearised {
  const total = (of: (part: Linearised) => number): number =>
    parts.reduce((before, part, index) => before + at(weights, index) * of(part), 0);
  return {
    value: total(({ value }) => value),
    influence: at(parts, 0).influence.map((_, task) => total(({ influence }) => at(influence, task))),
    step: Math.max(...parts.map(({ step }, index) => Math.abs(step * at(weights, index)))),
  };
}

/** The mean of two figures, with their intervals combined by Zou and Donner's method (2008). */
export function meanOf(a: Statistic, b: Statistic): Statistic {
  const mean = combined([a, b], [0.5, 0.5]);
  const spread = Math.sqrt(dot(a.influence, a.influence) * dot(b.influence, b.influence));
  // One from few tasks is mostly noise, so it may only widen.
  const correlation = Math.max(0, dot(a.influence, b.influence) / spread || 0);
  const reach = (end: keyof Bounds): number => {
    const [one, other] = [a.interval[end] - a.value, b.interval[end] - b.value];
    return Math.sqrt(one ** 2 + other ** 2 + 2 * correlation * one * other) / 2;
  };
  return { ...mean, interval: { low: mean.value - reach('low'), high: mean.value + reach('high') } };
}

/** For a paired difference of shares. Where each task is one trial, it is Bonett and Price's (2012), corrected for continuity. */
export function differenceInterval(difference: Moments, alpha = ALPHA): Bounds {
  const { value, variance, step } = withImagined(difference, -1, 1);
  const reach = jStat.studentt.inv(1 - alpha / 2, 1 / step + 1) * Math.sqrt(variance) + step / 2;
  return {
    low: Math.max(-1, Math.min(difference.value, value - reach)),
    high: Math.min(1, Math.max(difference.value, value + reach)),
  };
}

/** How many times the tasks it takes to show a gap of this size, four times in five. The imagined ones stay two. */
export function growthNeeded({ variance, step }: Moments, gap: number, alpha: number): number {
  const scale = ((jStat.normal.inv(1 - alpha / 2, 0, 1) + jStat.normal.inv(0.8, 0, 1)) / gap) ** 2;
  return (scale * variance + Math.sqrt((scale * variance) ** 2 + 8 * scale * step ** 2)) / 2;
}

/** The true difference that a paired test finds four times in five, if two subjects disagree on half of the tasks. */
export function smallestDifference(taskSizes: readonly number[]): number {
  // Kish's effective number: tasks of unequal size tell less than as many equal ones.
  const tasks = sum(taskSizes) ** 2 / sum(taskSizes.map((size) => size ** 2));
  return Math.min(1, (1.96 + 0.8416) * Math.sqrt(0.5 / tasks));
}

export function momentsOf({ value, influence, step }: Linearised): Moments {
  return { value, variance: dot(influence, influence), step };
}

function withImagined({ value, variance, step }: Moments, low: number, high: number): Moments {
  const centre = (value + step * (low + high)) / (1 + 2 * step);
  const imagined = step ** 2 * ((low - centre) ** 2 + (high - centre) ** 2);
  return {
    value: centre,
    variance: (variance + step * (value - centre) ** 2 + imagined) / (1 + 2 * step) ** 2,
    step,
  };
}

function dot(a: Float64Array, b: Float64Array): number {
  return a.reduce((total, value, index) => total + value * at(b, index), 0);
}
