import type { Segment } from '../../analysis/timeline.ts';
import type { RunView } from '../../analysis/run-view.ts';
import { type CellCounts, type CellStatus, countCell, noCells } from '../../base/cells.ts';
import { at, sum } from '../../base/lists.ts';
import type { Conditions } from '../../base/machine.ts';
import type { Block, Inline, Table, TableCell, TableColumn } from '../../document/blocks.ts';
import { countFigure } from '../../document/figures.ts';
import type { Locale } from '../../document/locale.ts';
import { translated } from '../../document/messages/index.ts';
import { columnLabel, lockedViews, runLabel, type Basis } from '../basis.ts';
import { paragraph, statusBadge } from '../words.ts';

/** Errors and truncations, zero included, and each start and resume. */
export function timelineBlocks(basis: Basis): Block[] {
  const { locale } = basis;
  const rule = paragraph(
    locale.say(
      'A cell is one request to one model. A fault of the rig or the server is an error, and a reply that did not end by itself is truncated. Neither is graded, so neither counts as a wrong answer.',
      'Eine Zelle ist eine Anfrage an ein Modell. Eine Störung des Prüfstands oder des Servers ist ein Fehler; eine Antwort, die nicht von selbst endet, gilt als abgeschnitten. Beides wird nicht bewertet und zählt also nicht als falsche Antwort.',
    ),
  );
  const tables = [statusTable(basis), faultTable(basis), segmentTable(basis)];
  return [
    rule,
    ...tables.filter(({ rows }) => rows.length > 0),
    ...basis.views.flatMap((view) => voided(view, locale)),
  ];
}

/** The totals of all runs in one sentence. */
export function cellTotals({ views, locale }: Basis): Inline[] {
  const runs = views.map(({ run }) => run.id);
  const total = (key: 'planned' | 'done' | 'truncated' | 'errors'): number =>
    sum(views.map((view) => view.figures().counts[key]));
  return [
    locale.say('Of ', 'Von '),
    countFigure(locale, total('planned')),
    locale.say(' planned measurements (cells), ', ' geplanten Einzelmessungen (Zellen) wurden '),
    countFigure(locale, total('done'), { runs, statuses: ['done'] }),
    locale.say(' were graded; truncated: ', ' bewertet; abgeschnitten: '),
    countFigure(locale, total('truncated'), { runs, statuses: ['truncated'] }),
    locale.say('; errors: ', '; Fehler: '),
    countFigure(locale, total('errors'), { runs, statuses: ['error'] }),
    '.',
  ];
}

/** Leads each row with its machine where the report has more than one. */
function byMachine(
  basis: Basis,
  table: Omit<Table, 'type' | 'rows'>,
  rows: [string, ...TableCell[]][],
): Table {
  if (basis.views.length === 1) return { type: 'table', ...table, rows: rows.map((row) => row.slice(1)) };
  const machine = { title: basis.locale.say('Machine', 'Rechner') };
  return { type: 'table', ...table, columns: [machine, ...table.columns], rows };
}

function titled(titles: readonly string[]): TableColumn[] {
  return titles.map((title) => ({ title }));
}

/** A row for each model, unless nothing went wrong with any. */
function statusTable(basis: Basis): Table {
  const { locale } = basis;
  const rows = basis.views.flatMap((view) => {
    const row = (name: string, counts: CellCounts, subjects?: string[]): [string, ...TableCell[]] => {
      const { planned, done, truncated, errors } = counts;
      const figure = (cells: number, status: CellStatus): TableCell =>
        countFigure(locale, cells, { runs: [view.run.id], subjects, statuses: [status] });
      return [
        runLabel(basis, view),
        name,
        countFigure(locale, planned),
        figure(done, 'done'),
        figure(truncated, 'truncated'),
        figure(errors, 'error'),
        countFigure(locale, planned - done - truncated - errors),
      ];
    };
    const [{ subjects }, { counts }] = [view.run, view.figures()];
    if (subjects.length === 1) return [row(at(subjects, 0), counts, subjects)];
    if (counts.done === counts.planned)
      return [row(`${locale.say('all', 'alle')} ${subjects.length}`, counts)];
    return subjects.map((name) => {
      const own = noCells();
      for (const { status } of view.cells().values(name)) countCell(own, status);
      return row(name, own, [name]);
    });
  });
  const titles = locale.say(
    ['Model', 'Planned', 'Graded', 'Truncated', 'Errors', 'Not measured'],
    ['Modell', 'Geplant', 'Bewertet', 'Abgeschnitten', 'Fehler', 'Nicht gemessen'],
  );
  const caption = locale.say('What became of the planned cells', 'Was aus den geplanten Zellen wurde');
  return byMachine(basis, { id: 'cell-counts', caption, columns: titled(titles) }, rows);
}

function faultTable(basis: Basis): Table {
  const { locale } = basis;
  const rows = basis.views.flatMap((view) =>
    view
      .replay()
      .timeline.faults.map(({ subject, code, message, attempts }): [string, ...TableCell[]] => [
        columnLabel(basis, view),
        subject,
        { code },
        translated(message, locale),
        countFigure(locale, attempts),
      ]),
  );
  const titles = locale.say(
    ['Model', 'Fault', 'Message', 'Attempts'],
    ['Modell', 'Störung', 'Meldung', 'Versuche'],
  );
  const caption = locale.say(
    'Failed requests, also those that succeeded when tried again',
    'Fehlgeschlagene Anfragen, auch wenn ein neuer Versuch gelang',
  );
  return byMachine(basis, { id: 'faults', caption, columns: titled(titles) }, rows);
}

function segmentTable(basis: Basis): Table {
  const { locale } = basis;
  const rows = lockedViews(basis).flatMap((view) =>
    view.replay().timeline.segments.map((segment, index, { length }): [string, ...TableCell[]] => {
      const { seconds } = segment;
      return [
        runLabel(basis, view),
        locale.dateTime(segment.startedAt),
        { figure: locale.duration(seconds), value: seconds },
        countFigure(locale, segment.attempts),
        outcomeOf(segment, view.status === 'running' && index === length - 1, locale),
        conditionsOf(segment.conditions, locale),
      ];
    }),
  );
  const titles = locale.say(
    ['Started', 'Took', 'Attempts', 'Ended', 'Conditions at the start'],
    ['Beginn', 'Dauer', 'Versuche', 'Ende', 'Bedingungen zu Beginn'],
  );
  const caption = locale.say('Every start and resume', 'Jeder Start und jede Fortsetzung');
  return byMachine(basis, { id: 'segments', caption, columns: titled(titles) }, rows);
}

function outcomeOf({ outcome }: Segment, isLive: boolean, locale: Locale): TableCell {
  if (outcome || isLive) return statusBadge(outcome ?? 'running', locale);
  return { badge: locale.say('killed', 'abgebrochen'), tone: 'warning' };
}

function conditionsOf(conditions: Conditions | null, locale: Locale): string {
  if (!conditions) return locale.say('unknown', 'unbekannt');
  const { load, freeMemoryBytes, power } = conditions;
  const source = {
    mains: locale.say('mains power', 'Netzbetrieb'),
    battery: locale.say('on battery', 'Akkubetrieb'),
    unknown: '',
  };
  return [
    load === null ? '' : `${locale.say('load', 'Last')} ${locale.decimal(load, 1)}`,
    `${locale.bytes(freeMemoryBytes)} ${locale.say('free', 'frei')}`,
    source[power],
  ]
    .filter(Boolean)
    .join(' · ');
}

function voided(view: RunView, locale: Locale): Block[] {
  return view.replay().timeline.voided.map(({ at, cells, reason }) => ({
    type: 'caveat',
    text: locale.say(
      `Cells voided on ${locale.dateTime(at)}: ${locale.integer(cells)}. ${reason}`,
      `Am ${locale.dateTime(at)} für ungültig erklärte Zellen: ${locale.integer(cells)}. ${translated(reason, locale)}`,
    ),
  }));
}
