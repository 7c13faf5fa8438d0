import { scoreOf } from '../../analysis/run-view.ts';
import { at } from '../../base/lists.ts';
import type { Block, Figure, Table, TableCell } from '../../document/blocks.ts';
import { shorten } from '../../document/plain.ts';
import { columnLabel, type Shown } from '../basis.ts';
import { paragraph, section } from '../words.ts';
import { groupOf, keyParts } from './embed.ts';
import type { Chosen } from './select.ts';

/** On paper a longer output is cut. */
const LONGEST_LISTED = 400;

/** For paper: a table for each model. Passes of one item that gave the same output share a row. */
export function outputListing(basis: Shown, chosen: readonly Chosen[]): Block[] {
  const { locale } = basis;
  const parts = keyParts(basis, chosen);
  const hasPasses = chosen.some(({ cell }) => cell.pass > 1);
  const titles = [
    ...parts.map(({ title }) => title),
    ...(hasPasses ? [locale.say('Pass', 'Durchgang')] : []),
    locale.say('Grade', 'Bewertung'),
    locale.say('Output', 'Ausgabe'),
  ];
  const rowsOf = (own: readonly Chosen[]): TableCell[][] => {
    const glanced = own.map((entry) => ({ ...entry.view.protocol.cell.glance(entry.cell, locale), entry }));
    const copies = Map.groupBy(glanced, ({ entry, verdict, output }) =>
      JSON.stringify([...parts.map(({ of }) => of(entry)), verdict, output]),
    );
    return [...copies.values()].map((alike) => {
      const { entry, verdict, right, output } = at(alike, 0);
      return [
        ...parts.map(({ of }) => of(entry)),
        ...(hasPasses ? [alike.map((copy) => copy.entry.cell.pass).join(', ')] : []),
        right === false ? { badge: verdict, tone: 'bad' } : verdict,
        // A row of hundreds of lines would fit no page.
        { code: shorten(output, LONGEST_LISTED).replace(/\r?\n/g, '¶') },
      ];
    });
  };
  const key = locale.say(
    `¶ marks a line break, and … an output that is cut after ${LONGEST_LISTED} characters.`,
    `¶ steht für einen Zeilenumbruch, … für eine Ausgabe, die nach ${LONGEST_LISTED} Zeichen gekürzt ist.`,
  );
  const tables = [...Map.groupBy(chosen, (entry) => groupOf(basis, entry))].flatMap(([group, own]) =>
    section('outputs-of', group, [
      {
        type: 'table',
        id: 'outputs',
        caption: '',
        columns: titles.map((title) => ({ title })),
        rows: rowsOf(own),
      },
    ]),
  );
  const isMarked = chosen.some(({ view, cell }) => {
    const { output } = view.protocol.cell.glance(cell, locale);
    return output.length > LONGEST_LISTED || output.includes('\n');
  });
  return isMarked ? [paragraph(key), ...tables] : tables;
}

/** For spreadsheets: a row for each cell, uncut. The titles are the same in every language. */
export function outputSheet(basis: Shown, chosen: readonly Chosen[]): Table {
  const titles = [
    'run',
    'machine',
    'subject',
    'source',
    'item',
    'variant',
    'pass',
    'status',
    'score',
    'grade',
    'output',
  ];
  const number = (value: number): Figure => ({ figure: String(value), value });
  return {
    type: 'table',
    id: 'raw-outputs',
    caption: basis.locale.say('Raw outputs', 'Rohausgaben'),
    columns: titles.map((title) => ({ title })),
    rows: chosen.map(({ view, cell }) => {
      const { verdict, output } = view.protocol.cell.glance(cell, basis.locale);
      const { subject, source, item, variant, pass, status } = cell;
      const place = [view.run.id, columnLabel(basis, view), subject, source, item, variant];
      const score = scoreOf(view, cell);
      return [...place, number(pass), status, score === null ? '' : number(score), verdict, output];
    }),
  };
}
