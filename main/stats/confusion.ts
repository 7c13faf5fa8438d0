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
  precision: ({ tp, fp }: Confusion): number => tp / (tp + fp),
  recall: ({ tp, fn }: Confusion): number => tp / (tp + fn),
  specificity: ({ fp, tn }: Confusion): number => tn / (tn + fp),
  falseAlarmRate: ({ fp, tn }: Confusion): number => fp / (tn + fp),
  f1: ({ tp, fp, fn }: Confusion): number => (2 * tp) / (2 * tp + fp + fn),
  balancedAccuracy: ({ tp, fp, fn, tn }: Confusion): number => (tp / (tp + fn) + tn / (tn + fp)) / 2,
} as const;

export type Rate = keyof typeof RATES;
