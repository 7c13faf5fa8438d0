export interface Confusion {
  tp: number;
  fp: number;
  fn: number;
  tn: number;
}

export type Outcome = keyof Confusion;

export function outcomeOf(positive: boolean, predicted: boolean): Outcome {
  if (positive) return predicted ? 'tp' : 'fn';
  return predicted ? 'fp' : 'tn';
}

/** The figures of one threshold. Each is NaN where its denominator is zero. */
export const RATES = {
  f1: ({ tp, fp, fn }: Confusion): number => (2 * tp) / (2 * tp + fp + fn),
  balancedAccuracy: ({ tp, fp, fn, tn }: Confusion): number => (tp / (tp + fn) + tn / (tn + fp)) / 2,
} as const;
