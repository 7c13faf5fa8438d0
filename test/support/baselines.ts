import { crossValidate } from '../../main/stats/cross-validation.ts';
import { RULES } from '../../main/subjects/rules.ts';

/** The out-of-fold score and threshold of each of `variants`, under one given split. */
export function probeVerdicts({ texts, positive, folds, variants }) {
  const work = crossValidate(
    texts.map((text, row) => ({ text, positive: positive[row] })),
    [folds],
  );
  let step = work.next();
  while (!step.done) step = work.next();
  return variants.map((text, row) => step.value(row, text)[0]);
}

export const probeScores = (given) => probeVerdicts(given).map(({ score }) => score);

export function largestGap(ours, theirs) {
  return Math.max(...theirs.map((score, row) => Math.abs(score - ours[row])));
}

/** Opens a baseline on rows of `{source?, label, …fields}`; `measure` gives one outcome per wanted row. */
export async function openBaseline(
  driver,
  settings,
  rows,
  { seed = 1, signal = new AbortController().signal } = {},
) {
  const inputs = rows.map((row, index) => ({ id: `row ${index}`, task: `task ${index}`, ...row }));
  const training = () =>
    inputs.map((row) => ({ row, source: row.source ?? 'mine', positive: row.label === 1 }));
  const session = await driver.open(
    { name: 'baseline', settings },
    { briefing: { seed, training }, signal, rules: RULES },
  );
  const cells = inputs.map((row, position) => ({ position, item: row.id, source: row.source ?? 'mine' }));
  async function measure({ wanted = () => true, vary = (row) => row } = {}) {
    const outcomes = [];
    const job = { cells, wanted, input: ({ position }) => vary(inputs[position]), tuning: {} };
    for await (const list of session.measure(job)) {
      for (const outcome of list) {
        outcomes.push({ ...outcome, ...(outcome.response && driver.decode(outcome.response, settings)) });
      }
    }
    return outcomes;
  }
  return { session, measure };
}
