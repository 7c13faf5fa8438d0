import { ORIGINAL, type MeasuredCell } from '../../base/cells.ts';
import { distinct } from '../../base/lists.ts';
import type { Block, Table } from '../../document/blocks.ts';
import type { Locale } from '../../document/locale.ts';
import { shorten } from '../../document/plain.ts';
import { columnLabel, type Basis } from '../basis.ts';
import type { EmbeddedCell, RawOutputs } from '../report.ts';
import { paragraph } from '../words.ts';
import { selects, type Chosen, type Selection } from './select.ts';

/** On paper a longer output is cut. */
export const LONGEST_LISTED = 400;

/** The parts of a cell's key that vary among the chosen cells, and so are worth showing. */
function keyParts(
  basis: Basis,
  chosen: readonly Chosen[],
): { title: string; of: (entry: Chosen) => string }[] {
  const { say } = basis.locale;
  const varies = (of: (entry: Chosen) => string): boolean => distinct(chosen.map(of)).length > 1;
  return [
    { title: say('Source', 'Quelle'), of: ({ cell }: Chosen) => cell.source },
    { title: say('Item', 'Fall'), of: ({ cell }: Chosen) => cell.item, always: true },
    {
      title: say('Variant', 'Variante'),
      of: ({ cell }: Chosen) => cell.variant,
      always: chosen.some(({ cell }) => cell.variant !== ORIGINAL),
    },
  ].filter(({ of, always }) => always || varies(of));
}

function groupOf(basis: Basis, { view, cell }: Chosen): string {
  return basis.columns.length > 1 ? `${cell.subject} · ${columnLabel(basis, view)}` : cell.subject;
}

/** The chosen cells in full. With `withhold`, what they were asked is left out. */
export function embeddedOutputs(basis: Basis, selection: Selection, withhold: boolean): RawOutputs {
  const { locale } = basis;
  const { chosen } = selection;
  const parts = keyParts(basis, chosen);
  const hasPasses = chosen.some(({ cell }) => cell.pass > 1);
  const cells = chosen.map((entry): EmbeddedCell => {
    const { view, cell } = entry;
    const shown = withhold ? { cell, input: null, baselineInput: null } : view.shown(cell);
    const pass = hasPasses ? [`${locale.say('pass', 'Durchgang')} ${cell.pass}`] : [];
    return {
      ...view.protocol.glance(cell, locale),
      group: groupOf(basis, entry),
      name: [...parts.map(({ of }) => of(entry)), ...pass].join(' · '),
      blocks: [...view.protocol.presentCell(view.rig, shown, locale), ...faultOf(entry, locale)],
    };
  });
  return {
    cells,
    behind: (query) => ({
      total: selection.total(query),
      embedded: chosen.flatMap((entry, position) => (selects(query, entry) ? position : [])),
    }),
  };
}

function faultOf({ view, cell }: Chosen, locale: Locale): Block[] {
  const fault = cell.status === 'error' && view.records.attempts(view.run.id, cell.index).at(-1)?.fault;
  return fault
    ? [paragraph(locale.say('Fault: ', 'Störung: '), { code: fault.code }, `. ${fault.message}`)]
    : [];
}

/** The chosen cells as a table. Passes of one item that gave the same output share a row. */
export function outputTable(basis: Basis, { chosen }: Selection, longest: number): Table {
  const { locale } = basis;
  const parts = keyParts(basis, chosen);
  const hasPasses = chosen.some(({ cell }) => cell.pass > 1);
  const glanced = chosen.map((entry) => ({ entry, ...entry.view.protocol.glance(entry.cell, locale) }));
  const copies = Map.groupBy(glanced, ({ entry, verdict, output }) =>
    JSON.stringify([groupOf(basis, entry), ...parts.map(({ of }) => of(entry)), verdict, output]),
  );
  const passes = (cells: MeasuredCell[]): string[] =>
    hasPasses ? [cells.map(({ pass }) => pass).join(', ')] : [];
  const titles = [
    locale.say('Model', 'Modell'),
    ...parts.map(({ title }) => title),
    ...(hasPasses ? [locale.say('Pass', 'Durchgang')] : []),
    locale.say('Grade', 'Bewertung'),
    locale.say('Output', 'Ausgabe'),
  ];
  const isCut = glanced.some(({ output }) => output.length > longest);
  return {
    type: 'table',
    id: 'raw-outputs',
    caption: locale.say('Raw outputs', 'Rohausgaben'),
    columns: titles.map((title) => ({ title })),
    rows: [...copies.values()].flatMap((alike) =>
      alike.slice(0, 1).map(({ entry, verdict, right, output }) => [
        groupOf(basis, entry),
        ...parts.map(({ of }) => of(entry)),
        ...passes(alike.map((copy) => copy.entry.cell)),
        right === false ? { badge: verdict, tone: 'bad' as const } : verdict,
        // Line breaks are marked, as a row of hundreds of lines would fit no page.
        { code: longest === Infinity ? output : shorten(output, longest).replace(/\r?\n/g, ' ¶ ') },
      ]),
    ),
    note: longest === Infinity ? undefined : listingNote(isCut, longest, locale),
  };
}

function listingNote(isCut: boolean, longest: number, locale: Locale): string {
  const cut = locale.say(
    ` Outputs are cut (…) after ${longest} characters.`,
    ` Ausgaben sind nach ${longest} Zeichen gekürzt (…).`,
  );
  return locale.say('¶ marks a line break.', '¶ steht für einen Zeilenumbruch.') + (isCut ? cut : '');
}
