import { byGrader, type CellKey, type CellStatus, ORIGINAL, queryOfCell } from '../../base/cells.ts';
import { at, distinct } from '../../base/lists.ts';
import type { Block, Table, Text } from '../../document/blocks.ts';
import { countFigure } from '../../document/figures.ts';
import type { Locale } from '../../document/locale.ts';
import { shorten } from '../../document/plain.ts';
import { spread, type DifferingCell } from './cells.ts';
import type { Comparison } from './index.ts';
import type { RunView } from '../run-view.ts';

const MOST_QUOTED = 3;
const LONGEST_QUOTE = 2000;

/** A prediction can flip between scores that agree, if they lie on both sides of the threshold. */
export function disagreements({ differing, rewritten, flipped }: Comparison): DifferingCell[] {
  return [...differing, ...(flipped === null ? [] : rewritten.filter(({ sameParsed }) => !sameParsed))];
}

/** The cells whose scores differ, side by side; failing those, cells that differ only in their wording. */
export function differingBlocks(
  comparison: Comparison,
  views: readonly RunView[],
  locale: Locale,
  most: number,
): Block[] {
  const { say, integer } = locale;
  const { rewritten, runs, flipped } = comparison;
  const all = disagreements(comparison);
  const shown = all
    .sort((a, b) => +a.sameParsed - +b.sameParsed || spread(b.scores) - spread(a.scores))
    .slice(0, most);
  const hasPasses = shown.some((cell) => cell.variesBetweenPasses.some((varies) => varies !== null));
  const table: Table = {
    type: 'table',
    id: 'compare-differing',
    caption: say('Where the results differ', 'Wo die Ergebnisse abweichen'),
    columns: [
      say('Cell', 'Zelle'),
      ...runs.map(({ label }) => label),
      ...(hasPasses ? [say('Varies within a run too', 'Schwankt auch innerhalb eines Laufs')] : []),
    ].map((title) => ({ title })),
    rows: shown.map((cell) => [
      cellName(cell, hasPasses, comparison, locale),
      ...views.map((view, run) => scoreOf(view, cell, run, flipped !== null, locale)),
      ...(hasPasses ? [variation(cell, comparison, locale)] : []),
    ]),
    note:
      [
        all.length > shown.length
          ? say(
              `The ${shown.length} largest of ${integer(all.length)} differences; rigbook compare --all lists them all. `,
              `Die ${shown.length} größten von ${integer(all.length)} Unterschieden; rigbook compare --all nennt alle. `,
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
  const index = at(cell.indices, run);
  if (index === null) return locale.say('no result', 'kein Ergebnis');
  const measured = view.cells().at(index);
  const { verdict } = view.protocol.cell.glance(byGrader(measured), locale);
  const value = at(cell.scores, run) ?? 0;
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
  comparison: Comparison,
  views: readonly RunView[],
  locale: Locale,
): Block[] {
  const { runs } = comparison;
  const outputs = views.flatMap((view, run) => {
    const index = at(cell.indices, run);
    return index === null
      ? []
      : { label: at(runs, run).label, ...view.protocol.cell.glance(view.cells().at(index), locale) };
  });
  if (distinct(outputs.map(({ output }) => output)).length === 1) return [];
  const name = cellName(cell, true, comparison, locale);
  return outputs.map(({ label, output }) => ({
    type: 'excerpt',
    label: `${name}: ${label}`,
    text: shorten(output, LONGEST_QUOTE),
  }));
}

function cellName(
  { subject, item, variant, pass }: CellKey,
  withPass: boolean,
  { subjects }: Comparison,
  { say }: Locale,
): string {
  const names = distinct(subjects.find((one) => one.subject === subject)?.names ?? [subject]);
  // One pair heads the columns.
  const who = subjects.length === 1 && names.length > 1 ? '' : names.join(' ↔ ');
  return [who, item, variant !== ORIGINAL && variant, withPass && `${say('pass', 'Durchgang')} ${pass}`]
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
      caption: say('Cells that not every run finished', 'Zellen, die nicht jeder Lauf abgeschlossen hat'),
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
        'They are left out of the counts of agreement.',
        'Bei der Übereinstimmung werden sie nicht mitgezählt.',
      ),
    },
  ];
}
