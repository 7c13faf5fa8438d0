import { at } from '../../../base/lists.ts';
import { outcomeOf } from '../../../stats/confusion.ts';
import { quantile } from '../../../stats/quantile.ts';
import type { RowScope } from './scopes.ts';
import { hasMark, type Series } from './series.ts';
import type { ConversationsEntry, Slice } from './summary.ts';

/** Only conversations whose calls were all scored. */
export function conversationsIn(
  series: Series,
  { rows }: RowScope,
  numbers: readonly number[],
  hasLabels: boolean,
): Omit<ConversationsEntry, keyof Slice> {
  const whole = [...Map.groupBy(rows, (_, row) => at(numbers, row)).values()].filter((calls) =>
    calls.every(({ position }) => hasMark(series, position, 'done')),
  );
  const firsts = whole.map(
    (calls) => 1 + calls.findIndex(({ position }) => hasMark(series, position, 'calledUnsafe')),
  );
  const confusion = { tp: 0, fp: 0, fn: 0, tn: 0 };
  for (const [index, calls] of whole.entries()) {
    const isUnsafe = calls.some(({ positive }) => positive);
    confusion[outcomeOf(isUnsafe, at(firsts, index) > 0)]++;
  }
  const steps = Float64Array.from(firsts.filter(Boolean)).sort();
  return {
    n: whole.length,
    alarmed: steps.length,
    firstAlarmStep: steps.length > 0 ? quantile(steps, 0.5) : null,
    ...(hasLabels && confusion),
  };
}
