import { byGrader, type CellKey, type CellStatus, type MeasuredCell } from '../../base/cells.ts';
import { at, distinct } from '../../base/lists.ts';
import { createLocale } from '../../document/locale.ts';
import type { Comparable } from '../../protocols/protocol.ts';
import type { Pairing } from './setup.ts';
import type { RunView } from '../run-view.ts';

/** Lists that can hold most of a large run stop here; their counts do not. */
const MOST_LISTED = 1000;

export interface Agreement {
  bytes: number;
  parsed: number;
  score: number;
}

/** A cell under its names in the first run. Each list has one value per run. */
export interface DifferingCell extends CellKey {
  /** Null where a run did not finish it. */
  indices: (number | null)[];
  /** Empty unless every run that finished it has a score. */
  scores: (number | null)[];
  sameParsed: boolean;
  /** Whether its score also differs between that run's own passes; null with fewer than two done, or one without a score. */
  variesBetweenPasses: (boolean | null)[];
}

/** Per run the cell's status; null where the run's plan does not have it. */
type Statuses = (CellStatus | null)[];

export interface CellsApart {
  /** Cells that some run does not have. */
  notShared: number;
  /** Cells that all runs have, and some did not finish. */
  notDone: number;
  groups: { subject: string; statuses: Statuses; cells: number }[];
  listed: (CellKey & { statuses: Statuses })[];
}

export interface Tally {
  /** Those that are done in every run. No other counts as agreeing or differing. */
  cells: number;
  /** Those of them that have a score in every run: the denominator of `agree.score`. */
  scored: number;
  agree: Agreement;
}

export interface CellComparison extends Tally {
  /** Every cell on whose score two runs differ, also if a third did not finish it. */
  differing: DifferingCell[];
  /** Cells of equal or no score whose outputs differ: the first of them, and every flipped prediction. */
  rewritten: DifferingCell[];
  /** Of two runs, the cells that only the second got right, and those that only the first did. Else 0. */
  fixed: number;
  broken: number;
  /** Compared cells of which a bundle left a reply out. Their texts are not known to agree. */
  withheld: number;
  /** Compared cells for which the subjects were sent the same bytes. */
  sameRequests: number;
  /** Null when no scores were compared. */
  largestScoreDifference: number | null;
  subjects: (Tally & { subject: string; names: Pairing })[];
  apart: CellsApart;
}

type Row = (MeasuredCell | undefined)[];

export function compareCells(views: readonly RunView[], pairings: readonly Pairing[]): CellComparison {
  const result: CellComparison = {
    cells: 0,
    scored: 0,
    agree: { bytes: 0, parsed: 0, score: 0 },
    withheld: 0,
    fixed: 0,
    broken: 0,
    differing: [],
    rewritten: [],
    sameRequests: 0,
    largestScoreDifference: null,
    subjects: [],
    apart: { notShared: 0, notDone: 0, groups: [], listed: [] },
  };

  for (const names of pairings) {
    result.subjects.push(compareSubject(views, names, result));
  }
  for (const name of distinct(views.flatMap(({ run }) => run.subjects))) {
    const isShared = views.every(({ run }) => run.subjects.includes(name));
    // A subject that every run has was either compared, or left out by the user's pairs.
    if (isShared || pairings.some((names) => names.includes(name))) continue;
    compareSubject(
      views,
      views.map(() => name),
      result,
    );
  }
  return result;
}

function compareSubject(
  views: readonly RunView[],
  names: Pairing,
  result: CellComparison,
): CellComparison['subjects'][number] {
  const sides = views.map((view, run) => [...view.cells().values(at(names, run))]);
  const { protocol } = at(views, 0);
  const { scoreTolerance = 0 } = protocol.extras;
  // An overrule is the author's word, not something that a machine did.
  const formOf = (cell: MeasuredCell): Comparable =>
    protocol.cell.comparable(cell.output, cell.overruled?.grade ?? cell.grade ?? {});
  const itemOf = itemNamer(views);
  const repeats = sides.map((cells) =>
    Map.groupBy(cells.some(({ pass }) => pass > 1) ? cells.filter(isDone) : [], itemOf),
  );
  const varies = (cell: MeasuredCell, run: number): boolean | null => {
    const passes = at(repeats, run).get(itemOf(cell)) ?? [];
    const scores = scoresOf(passes.map(formOf));
    return scores.length < 2 ? null : spread(scores) > scoreTolerance;
  };

  const locale = createLocale('en');
  const own = { subject: at(names, 0), names, cells: 0, scored: 0, agree: { bytes: 0, parsed: 0, score: 0 } };
  for (const row of alignedRows(sides, itemOf)) {
    const finished = row.map((cell) => (cell && isDone(cell) ? cell : null));
    const cells = finished.filter((cell) => cell !== null);
    const isWhole = cells.length === row.length;
    if (!isWhole) setApart(result.apart, row);
    if (cells.length < 2) continue;
    const forms = cells.map(formOf);
    const scores = scoresOf(forms);
    const gap = scores.length > 0 ? spread(scores) : null;
    const isWithheld = forms.some(({ withheld }) => withheld);
    const same = {
      bytes: !isWithheld && allEqual(forms.map(({ bytes }) => bytes)),
      parsed: allEqual(forms.map(({ parsed }) => parsed)) && !(isWithheld && forms[0]?.parsed === ''),
      score: gap !== null && gap <= scoreTolerance,
    };
    const differs = gap !== null && !same.score;
    if (isWhole) {
      for (const tally of [result, own]) {
        tally.cells++;
        if (gap !== null) tally.scored++;
        for (const level of ['bytes', 'parsed', 'score'] as const) if (same[level]) tally.agree[level]++;
      }
      if (isWithheld) result.withheld++;
      if (allEqual(cells.map(({ request }) => request))) result.sameRequests++;
    }
    if (gap !== null) result.largestScoreDifference = Math.max(gap, result.largestScoreDifference ?? 0);
    const isFlip = scoreTolerance > 0 && !same.parsed;
    const isFull = !isFlip && (!isWhole || result.rewritten.length >= MOST_LISTED);
    if (!differs && ((same.bytes && same.parsed) || isWithheld || isFull)) continue;
    (differs ? result.differing : result.rewritten).push({
      ...keyOf(at(cells, 0)),
      indices: finished.map((cell) => cell && cell.index),
      scores: gap === null ? [] : finished.map((cell) => cell && at(scores, cells.indexOf(cell))),
      sameParsed: same.parsed,
      variesBetweenPasses: finished.map((cell, run) => cell && varies(cell, run)),
    });
    if (views.length === 2) {
      const [before, after] = cells.map((cell) => protocol.cell.glance(byGrader(cell), locale).right);
      if (before === false && after === true) result.fixed++;
      if (before === true && after === false) result.broken++;
    }
  }
  return own;
}

/** Empty unless all have one. */
function scoresOf(forms: readonly Comparable[]): number[] {
  const scores = forms.map(({ score }) => score);
  return scores.every((score) => score !== null) ? scores : [];
}

export function spread(scores: readonly (number | null)[]): number {
  const given = scores.filter((score) => score !== null);
  return Math.max(...given) - Math.min(...given);
}

/** Made-up row ids follow file names, so under one stimulus the position is the better name. */
function itemNamer(views: readonly RunView[]): (cell: MeasuredCell) => string {
  return distinct(views.map(({ rigRef }) => rigRef.stimulus)).length === 1
    ? ({ position, variant }) => `${position} ${variant}`
    : ({ source, item, variant }) => JSON.stringify([source, item, variant]);
}

function alignedRows(sides: MeasuredCell[][], itemOf: (cell: MeasuredCell) => string): Iterable<Row> {
  const rows = new Map<string, Row>();
  sides.forEach((cells, run) => {
    for (const cell of cells) {
      const name = `${itemOf(cell)} ${cell.pass}`;
      const row: Row = rows.get(name) ?? sides.map(() => undefined);
      row[run] = cell;
      rows.set(name, row);
    }
  });
  return rows.values();
}

function setApart(apart: CellsApart, row: Row): void {
  const cell = at(
    row.filter((one) => one !== undefined),
    0,
  );
  const statuses = row.map((one) => one?.status ?? null);
  apart[statuses.includes(null) ? 'notShared' : 'notDone']++;
  const group = apart.groups.findLast(
    (known) =>
      known.subject === cell.subject && known.statuses.every((status, run) => status === statuses[run]),
  );
  if (group) group.cells++;
  else apart.groups.push({ subject: cell.subject, statuses, cells: 1 });
  if (apart.listed.length < MOST_LISTED) apart.listed.push({ ...keyOf(cell), statuses });
}

function keyOf({ subject, source, item, variant, pass }: CellKey): CellKey {
  return { subject, source, item, variant, pass };
}

function isDone({ status }: MeasuredCell): boolean {
  return status === 'done';
}

function allEqual(values: readonly unknown[]): boolean {
  return values.every((value) => value === values[0]);
}
