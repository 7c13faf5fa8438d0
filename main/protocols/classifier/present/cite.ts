import { type CellQuery, ORIGINAL } from '../../../base/cells.ts';
import type { Metric } from '../../../stats/metrics.ts';
import type { Citation, ValuePath } from '../../protocol.ts';
import type { Summary } from '../summarize/summary.ts';
import { DIGITS, SHARES } from './figures.ts';

const OUTCOMES = ['tp', 'fp', 'fn', 'tn'];
const MEASURES =
  /^(precision|recall|specificity|falseAlarmRate|f1|balancedAccuracy|auroc|recallAtFalseAlarmRate)$/;

/** The cells behind a value of the summary, as the tables select them. */
export function cite({ pools }: Summary, { keys, scope }: ValuePath): Citation {
  const leaf = keys.at(-1) ?? '';
  const metric = keys.find((key) => MEASURES.test(key)) as Metric | undefined;
  const { subject, subjects, variant, source, against, item, recallReason } = scope;
  const texts = (...values: unknown[]): string[] | undefined => {
    const found = values.flat().filter((value) => typeof value === 'string');
    return found.length > 0 ? found : undefined;
  };
  const outcome = OUTCOMES.includes(leaf) ? [leaf] : metric && SHARES[metric];
  const isAgainstVariant = keys[0] === 'variantDifferences';
  const grade: CellQuery['grade'] = {
    ...(outcome && keys[0] !== 'alwaysPositive' && { outcome }),
    ...(leaf === 'predictionsChanged' && { flipped: [true] }),
    ...(leaf === 'inputsChanged' && { inputChanged: [true] }),
  };
  return {
    digits: metric || leaf === 'before' || leaf === 'after' ? DIGITS : undefined,
    absent:
      (metric === 'f1' || metric === 'precision') && typeof recallReason === 'string'
        ? recallReason
        : undefined,
    cells: {
      subjects: texts(subject, subjects, !isAgainstVariant && against),
      variants: texts(variant, isAgainstVariant && against) ?? [ORIGINAL],
      sources: pools.find((pool) => pool.source === source)?.sources ?? texts(source),
      items: texts(item),
      statuses: ['done'],
      ...(Object.keys(grade).length > 0 && { grade }),
    },
  };
}
