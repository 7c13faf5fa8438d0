import { at } from '../../../base/lists.ts';
import { trainingOf, type LabelledRow } from '../rows.ts';
import type { Aside, ClassifierRig } from '../shapes.ts';
import { asRowSubject } from '../subjects.ts';

/** Probes that learnt from other labels or tasks than the analysis holds. */
export function staleProbes({ roster, aside }: ClassifierRig, rows: readonly LabelledRow[]): string[] {
  const now = trainingOf(rows);
  return roster.map(asRowSubject).flatMap(({ name, driver, settings }) => {
    if (driver !== 'probe') return [];
    const learnt = (aside.joined?.find(({ subjects }) => subjects.includes(name)) ?? aside).probesLearn;
    const stale =
      now.labels !== learnt.labels || (settings.group_by === 'task' && now.tasks !== learnt.tasks);
    return stale ? [name] : [];
  });
}

/** Each probe is held to what it learnt in its own run. */
export function joinAsides(runs: readonly { aside: Aside; subjects: readonly string[] }[]): Aside {
  const joined = runs.map(({ aside, subjects }) => ({ subjects, probesLearn: aside.probesLearn }));
  return { ...at(runs, 0).aside, joined };
}
