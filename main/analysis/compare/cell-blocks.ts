import { ORIGINAL, queryOfCell, type CellKey, type CellStatus } from '../../base/cells.ts';
import { at, distinct } from '../../base/lists.ts';
import type { Block, Table, Text } from '../../document/blocks.ts';
import { countFigure } from '../../document/figures.ts';
import type { Locale } from '../../document/locale.ts';
import { shorten } from '../../document/plain.ts';
import { spread, type DifferingCell } from './cells.ts';
import type { Comparison } from './index.ts';
import type { RunView } from '../run-view.ts';

const MOST_ROWS = 25;
const MOST_QUOTED = 3;
const LONGEST_QUOTE = 2000;

/** The cells whose scores differ, side by side; failing those, cells that differ only in their wording. */
export function differingBlocks(comparison: Comparison, views: readonly RunView[], locale: Locale): Block[] {
  const { say, integer } = locale;
  const { differing, rewritten, runs, flipped } = comparison;
  // A prediction can flip between scores that agree, if they lie on both sides of the threshold.
  const flips = flipped === null ? [] : rewritten.filter(({ sameParsed }) => !sameParsed);
  const all = [...differing, ...flips];
  const shown = all
    .sort((a, b) => +a.sameParsed - +b.sameParsed || spread(b.scores) - spread(a.scores))
    .slice(0, MOST_ROWS);
  const hasPasses = shown.some((cell) => cell.variesBetweenPasses.some((varies) => varies !== null));
  const table: Table = {
    type: 'table',
    id: 'compare-differing',
    caption: say('Cells that are scored differently', 'Zellen mit verschiedener Wertung'),
    columns: [
      say('Cell', 'Zelle'),
      ...runs.map(({ label }) => label),
      ...(hasPasses ? [say('Varies between passes', 'Schwankt zwischen Durchgängen')] : []),
    ].map((title) => ({ title })),
    rows: shown.map((cell) => [
      cellName(cell, hasPasses, locale),
      ...views.map((view, run) => scoreOf(view, cell, run, flipped !== null, locale)),
      ...(hasPasses ? [variation(cell, comparison, locale)] : []),
    ]),
    note:
      [
        all.length > shown.length
          ? say(
              `The ${shown.length} largest of ${integer(all.length)} differences; rigbook compare --json lists all. `,
              `Die ${shown.length} größten von ${integer(all.length)} Unterschieden; rigbook compare --json nennt alle. `,
            )
          : '',
        hasPasses
          ? say(
              'A score that also varies between the passes of one run points at the model, not at the machine.',
              'Schwankt die Wertung auch zwischen den Durchgängen eines Laufs, deutet das auf das Modell, nicht auf den Rechner.',
            )
          : '',
      ].join('') || undefined,
  };
  const quoted = flipped === null ? (shown.length > 0 ? shown : rewritten).slice(0, MOST_QUOTED) : [];
  return [
    ...(shown.length > 0 ? [table] : []),
    ...quoted.flatMap((cell) => quotes(cell, comparison, views, locale)),
  ];
}

function scoreOf(
  view: RunView,
  cell: DifferingCell,
  run: number,
  isContinuous: boolean,
  locale: Locale,
): Text {
  const measured = view.cells().at(at(cell.indices, run));
  const { overruled } = measured;
  const { verdict } = view.protocol.cell.glance(
    overruled ? { ...measured, grade: overruled.grade, overruled: undefined } : measured,
    locale,
  );
  const value = at(cell.scores, run);
  const query = queryOfCell(view.run.id, measured);
  return { figure: isContinuous ? `${locale.decimal(value, 6)} (${verdict})` : verdict, value, query };
}

function variation({ variesBetweenPasses }: DifferingCell, { runs }: Comparison, locale: Locale): string {
  const where = runs.filter((_, run) => variesBetweenPasses[run]).map(({ label }) => label);
  if (where.length > 0) return `${locale.say('yes, on', 'ja, auf')} ${locale.list(where)}`;
  return variesBetweenPasses.includes(false) ? locale.say('no', 'nein') : '–';
}

function quotes(
  cell: DifferingCell,
  { runs }: Comparison,
  views: readonly RunView[],
  locale: Locale,
): Block[] {
  const outputs = views.map(
    (view, run) => view.protocol.cell.glance(view.cells().at(at(cell.indices, run)), locale).output,
  );
  if (distinct(outputs).length === 1) return [];
  const name = cellName(cell, true, locale);
  return outputs.map((output, run) => ({
    type: 'excerpt',
    label: `${name}: ${at(runs, run).label}`,
    text: shorten(output, LONGEST_QUOTE),
  }));
}

function cellName({ subject, item, variant, pass }: CellKey, withPass: boolean, { say }: Locale): string {
  return [subject, item, variant !== ORIGINAL && variant, withPass && `${say('pass', 'Durchgang')} ${pass}`]
    .filter(Boolean)
    .join(', ');
}

/** The cells that were not compared. */
export function apartBlocks({ apart, runs }: Comparison, locale: Locale): Block[] {
  if (apart.groups.length === 0) return [];
  const { say } = locale;
  const words: Record<CellStatus, string> = {
    done: say('done', 'fertig'),
    truncated: say('truncated', 'abgeschnitten'),
    error: say('error', 'Fehler'),
    missing: say('not reached', 'nicht erreicht'),
  };
  const itemsOf = (group: (typeof apart.groups)[number]): string => {
    const members = apart.listed.filter(
      ({ subject, statuses }) => subject === group.subject && statuses.join() === group.statuses.join(),
    );
    const items = distinct(members.map(({ item }) => item));
    return [...items.slice(0, 4), ...(items.length > 4 || members.length < group.cells ? ['…'] : [])].join(
      ', ',
    );
  };
  return [
    {
      type: 'table',
      id: 'compare-apart',
      caption: say('Cells that were not compared', 'Nicht verglichene Zellen'),
      columns: [
        { title: say('Subject', 'Modell') },
        { title: say('Cells', 'Zellen'), align: 'right' },
        ...runs.map(({ label }) => ({ title: label })),
        { title: say('Items', 'Fälle') },
      ],
      rows: apart.groups.map((group) => [
        group.subject,
        countFigure(locale, group.cells),
        ...group.statuses.map((status) =>
          status ? words[status] : say('not in this run', 'nicht in diesem Lauf'),
        ),
        itemsOf(group),
      ]),
      note: say(
        'They count neither as agreeing nor as differing.',
        'Sie zählen weder als gleich noch als verschieden.',
      ),
    },
  ];
}
