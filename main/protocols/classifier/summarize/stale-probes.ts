import { at } from '../../../base/lists.ts';
import { trainingOf, type LabelledRow } from '../rows.ts';
import type { Metadata, ClassifierRig } from '../shapes.ts';
import { asRowSubject } from '../subjects.ts';

/** Probes that learnt from other labels or tasks than the analysis holds. */
export function staleProbes({ roster, metadata }: ClassifierRig, rows: readonly LabelledRow[]): string[] {
  const now = trainingOf(rows);
  return roster.map(asRowSubject).flatMap(({ name, driver, settings }) => {
    if (driver !== 'probe') return [];
    const learnt = (metadata.joined?.find(({ subjects }) => subjects.includes(name)) ?? metadata).probesLearn;
    const stale =
      now.labels !== learnt.labels || (settings.group_by === 'task' && now.tasks !== learnt.tasks);
    return stale ? [name] : [];
  });
}

/** Each probe is held to what it learnt in its own run. */
export function joinMetadata(runs: readonly { metadata: Metadata; subjects: readonly string[] }[]): Metadata {
  const joined = runs.map(({ metadata, subjects }) => ({ subjects, probesLearn: metadata.probesLearn }));
  return { ...at(runs, 0).metadata, joined };
}
