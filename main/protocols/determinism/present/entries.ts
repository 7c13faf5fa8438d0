import { ORIGINAL, type CellQuery } from '../../../base/cells.ts';
import { distinct } from '../../../base/lists.ts';
import type { Figure } from '../../../document/blocks.ts';
import { absentFigure, fractionFigure, notMeasured } from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import type { ResultColumn } from '../../protocol.ts';
import type { Determinism, GroupResult, ModelResult } from '../shapes.ts';
import { countVerdict } from '../summarize.ts';

export type Column = ResultColumn<Determinism>;

/** One model on one machine. */
export interface Entry {
  name: string;
  /** With the machine's name, where there are several. */
  label: string;
  column: Column;
  /** Null if it was not measured there. */
  result: ModelResult | null;
}

export type MeasuredEntry = Entry & { result: ModelResult };

export function modelNames(columns: readonly Column[]): string[] {
  return distinct(columns.flatMap(({ rig }) => rig.roster.map(({ name }) => name)));
}

export function entriesOf(columns: readonly Column[]): Entry[] {
  return modelNames(columns).flatMap((name) =>
    columns.map((column) => ({
      name,
      label: columns.length > 1 ? `${name} (${column.label})` : name,
      column,
      result: column.summary.models.find((model) => model.name === name) ?? null,
    })),
  );
}

export function isMeasured(entry: Entry): entry is MeasuredEntry {
  return entry.result !== null;
}

export function queryOf({ name, column }: Entry, groups: readonly GroupResult[]): CellQuery {
  return { runs: column.runs, subjects: [name], items: groups.map(({ id }) => id), variants: [ORIGINAL] };
}

/** "k of n" over the decided ones among `groups`. */
export function verdictFigure(
  entry: Entry,
  groups: readonly GroupResult[],
  verdict: 'reproducible' | 'differs',
  locale: Locale,
): Figure {
  const decided = groups.filter((group) => group.verdict !== 'undecided');
  if (decided.length === 0)
    return absentFigure(locale.say('no decided group', 'keine entschiedene Gruppe'), queryOf(entry, groups));
  return fractionFigure(locale, countVerdict(decided, verdict), decided.length, queryOf(entry, decided));
}

export function countedGroups({ result }: MeasuredEntry): GroupResult[] {
  return result.groups.filter((group) => !group.control);
}

export function reproducibleFigure(entry: Entry, locale: Locale): Figure {
  return isMeasured(entry)
    ? verdictFigure(entry, countedGroups(entry), 'reproducible', locale)
    : notMeasured(locale);
}
