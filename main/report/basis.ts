import { resultColumns } from '../analysis/columns.ts';
import type { RunView } from '../analysis/run-view.ts';
import { badInput } from '../base/errors.ts';
import { at, distinct } from '../base/lists.ts';
import type { RecordOf } from '../base/records.ts';
import { shortId } from '../base/short-id.ts';
import type { Locale } from '../document/locale.ts';
import type { Presentation, ResultColumn } from '../protocols/protocol.ts';

/** What every section of a report is written from. */
export interface Basis {
  views: RunView[];
  /** The run that was named first. Its study gives the title and the prose. */
  lead: RunView;
  columns: ResultColumn[];
  presentation: Presentation;
  locale: Locale;
}

export type LockedView = RunView & { lock: RecordOf<'lock'> };

export function basisOf(runs: readonly RunView[], locale: Locale): Basis {
  const views = runs.filter((view, index) => runs.findIndex(({ run }) => run.id === view.run.id) === index);
  const kinds = distinct(views.map((view) => view.rig.kind));
  if (kinds.length > 1) {
    throw badInput(
      `These runs are of different kinds (${kinds.join(', ')}), whose results fit no common table.`,
      'Write a report for each kind.',
    );
  }
  const lead = at(views, 0);
  const columns = resultColumns(views);
  return { views, lead, columns, presentation: lead.protocol.present(columns, lead.prose, locale), locale };
}

export function lockedViews({ views }: Basis): LockedView[] {
  return views.filter((view): view is LockedView => view.lock !== null);
}

export function studiesOf({ views }: Basis): string[] {
  return distinct(views.map((view) => view.run.study));
}

/** The heading of the run's column in the results. */
export function columnLabel({ columns }: Basis, { run }: RunView): string {
  return columns.find((column) => column.runs.includes(run.id))?.label ?? shortId(run.id);
}

/** The column's heading, with the run's id where several runs share the column. */
export function runLabel(basis: Basis, view: RunView): string {
  const isJoined = basis.columns.some(({ runs }) => runs.length > 1 && runs.includes(view.run.id));
  return columnLabel(basis, view) + (isJoined ? ` (${shortId(view.run.id)})` : '');
}

/** The runs in groups that asked the same and were scored alike. */
export function byRules({ views }: Basis): RunView[][] {
  return [...Map.groupBy(views, ({ rigRef }) => rigRef.stimulus + rigRef.analysis).values()];
}
