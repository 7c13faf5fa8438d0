import type { CellQuery } from '../../base/cells.ts';
import type { Block } from '../../document/blocks.ts';
import type { Locale } from '../../document/locale.ts';
import type { Basis } from '../basis.ts';
import type { Format, RawOutputs } from '../report.ts';
import { paragraph } from '../words.ts';
import { embeddedOutputs } from './embed.ts';
import { outputListing, outputSheet } from './listing.ts';
import { selectCells, type Limits, type Selection } from './select.ts';

/** A page that folds them away and a spreadsheet hold more cells than anyone would read on paper. */
const ON_SCREEN: Limits = { all: 1000, some: 600 };
const ON_PAPER: Limits = { all: 400, some: 80 };

/** The last section of a report, and for HTML the cells that its figures open. */
export function rawOutputs(
  basis: Basis,
  queries: readonly CellQuery[],
  { format, withhold }: { format: Format; withhold: boolean },
): { blocks: Block[]; outputs?: RawOutputs } {
  const { locale } = basis;
  const isPaper = format !== 'html' && format !== 'csv';
  const selection = selectCells(basis.views, queries, isPaper ? ON_PAPER : ON_SCREEN);
  const withheld = locale.say(
    ' The rows of the data, and replies that could quote them, are withheld from this report.',
    ' Die Datenzeilen und Antworten, die sie zitieren könnten, sind in diesem Bericht ausgelassen.',
  );
  const blocks = [paragraph(statement(selection, locale), withhold ? withheld : '')];
  if (format === 'html') return { blocks, outputs: embeddedOutputs(basis, selection, withhold) };
  if (isPaper) return { blocks: [...blocks, ...outputListing(basis, selection.chosen)] };
  // A spreadsheet has no place for the statement, so the file's name says that it is a selection.
  const sheet = outputSheet(basis, selection.chosen);
  const isAll = selection.chosen.length === selection.measured;
  return { blocks: [...blocks, isAll ? sheet : { ...sheet, id: `${sheet.id}-selection` }] };
}

function statement({ chosen, measured, figures }: Selection, locale: Locale): string {
  const [some, all, covered, sets] = [chosen.length, measured, figures.covered, figures.all].map(
    locale.integer,
  );
  if (measured === 0) return locale.say('No cell has been measured.', 'Es wurde keine Zelle gemessen.');
  if (chosen.length === measured)
    return locale.say(
      `Every measured cell is here, ${all} in all.`,
      `Hier steht jede gemessene Zelle, insgesamt ${all}.`,
    );
  return locale.say(
    `This is a selection of ${some} of the ${all} measured cells; the bundle holds all of them. They were chosen by rule: one cell behind each figure in reading order, then a second, and so on. That reaches ${covered} of the ${sets} sets of cells behind the figures. Rare outcomes are over-represented, so do not count in the selection.`,
    `Dies ist eine Auswahl von ${some} der ${all} gemessenen Zellen; das Bündel enthält alle. Gewählt wurde nach fester Regel: in Lesereihenfolge eine Zelle hinter jeder Zahl, dann eine zweite und so fort. Das erreicht ${covered} der ${sets} Zellmengen hinter den Zahlen. Seltene Ausgänge sind überrepräsentiert; zum Auszählen taugt die Auswahl nicht.`,
  );
}
