import { analysesOf, machineLabel, statusOf, withdrawalOf } from '../../analysis/history.ts';
import { count, sum } from '../../base/lists.ts';
import type { RecordOf } from '../../base/records.ts';
import { shortId } from '../../base/short-id.ts';
import type { Block, Inline, Table, TableCell } from '../../document/blocks.ts';
import { countFigure } from '../../document/figures.ts';
import { type Basis, recordsOf } from '../basis.ts';
import { cellName, counted, idCode, paragraph, quotation, section, statusBadge } from '../words.ts';
import { amendmentBlocks } from './amendments.ts';
import { regradeSections } from './regrades.ts';

/** All that happened to the study, whether or not it flatters the result. No option leaves any of it out. */
export function historyBlocks(basis: Basis): Block[] {
  const { locale } = basis;
  const amendments = recordsOf(basis, 'amendment').flatMap((amendment, index) =>
    section(
      'amendment',
      `${locale.say('Amendment', 'Änderung')} ${index + 1}`,
      amendmentBlocks(amendment, locale),
    ),
  );
  const unamended = paragraph(
    locale.say(
      'The rig was not amended after it was locked.',
      'Der Prüfstand wurde nach der Festschreibung nicht geändert.',
    ),
  );
  const wasLocked = recordsOf(basis, 'lock').length > 0;
  return [
    ...(wasLocked && amendments.length === 0 ? [unamended] : []),
    runTable(basis),
    ...amendments,
    ...regradeSections(basis),
    ...section('notes', locale.say('Notes', 'Notizen'), notes(basis)),
  ];
}

/** A pointer from the results to whatever in the history bears on them. */
export function historyWarning(basis: Basis): Block[] {
  const { locale, views } = basis;
  const late = count(recordsOf(basis, 'amendment'), ({ outputExisted }) => outputExisted);
  const regrades = count(
    views.flatMap((view) => view.analyses),
    ({ cause }) => cause === 'regraded',
  );
  const overrules = sum(views.map((view) => view.analyses.at(-1)?.overrules.length ?? 0));
  const events = [
    late &&
      counted(
        locale,
        late,
        ['amendment', 'Änderung des Prüfstands'],
        ['amendments', 'Änderungen des Prüfstands'],
      ),
    regrades && counted(locale, regrades, ['regrade', 'Neubewertung'], ['regrades', 'Neubewertungen']),
    overrules &&
      counted(
        locale,
        overrules,
        ['overruled grade', 'überstimmte Bewertung'],
        ['overruled grades', 'überstimmte Bewertungen'],
      ),
  ]
    .filter((event) => event !== 0)
    .map(String);
  if (events.length === 0) return [];
  const text = locale.say(
    `After results could be known, this study saw ${locale.list(events)}. See “History of the study”.`,
    `Als schon Ergebnisse vorlagen, gab es in dieser Studie ${locale.list(events)}. Siehe „Verlauf der Studie“.`,
  );
  return [{ type: 'caveat', text }];
}

function runTable(basis: Basis): Table {
  const { locale } = basis;
  const titles = locale.say(
    ['Run', 'Started', 'Machine', 'Rig', 'Graded cells', 'Status'],
    ['Lauf', 'Beginn', 'Rechner', 'Prüfstand', 'Bewertete Zellen', 'Stand'],
  );
  return {
    type: 'table',
    id: 'runs',
    caption: locale.say('Every run of this study in the notebook', 'Alle Läufe dieser Studie im Laborbuch'),
    columns: titles.map((title, index) => ({ title, align: index === 4 ? 'right' : 'left' })),
    rows: recordsOf(basis, 'run').map((run) => runRow(basis, run)),
  };
}

function runRow({ lead: { records }, views, locale }: Basis, run: RecordOf<'run'>): TableCell[] {
  const view = views.find((candidate) => candidate.run.id === run.id);
  const done = (view?.figures().counts ?? analysesOf(records, run).at(-1)?.cells)?.done;
  const withdrawal = withdrawalOf(records, run);
  const remarks = [
    run.unsealed && `${locale.say('unsealed', 'entsiegelt')}: ${quotation(run.unsealed.reason, locale)}`,
    withdrawal && quotation(withdrawal.reason, locale),
    run.lock === null &&
      locale.say('recorded elsewhere, not locked', 'anderswo aufgezeichnet, nicht festgeschrieben'),
    !view && locale.say('not in this report', 'nicht in diesem Bericht'),
  ];
  return [
    idCode(run.id),
    locale.dateTime(run.at),
    machineLabel(run, run.lock === null ? null : records.find('lock', run.lock)),
    idCode(run.rig.hash),
    done === undefined ? '–' : countFigure(locale, done),
    [
      statusBadge(statusOf(records, run), locale),
      ...remarks.flatMap((remark) => (remark ? `\n${remark}` : [])),
    ],
  ];
}

function notes(basis: Basis): Block[] {
  const { locale } = basis;
  const items = recordsOf(basis, 'note').map(({ at, run, cell, text }): Inline[] => {
    const plan = basis.views.find((view) => view.run.id === run)?.cells().plan;
    const noted = cell !== null && cell >= 0 && plan && cell < plan.length ? plan.at(cell) : undefined;
    const about = [run && `${locale.say('run', 'Lauf')} ${shortId(run)}`, noted && cellName(noted, locale)];
    return [
      { strong: locale.dateTime(at) },
      ...about.flatMap((part) => (part ? `, ${part}` : [])),
      `: ${text}`,
    ];
  });
  return items.length > 0 ? [{ type: 'list', items }] : [];
}
