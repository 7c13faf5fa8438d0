import { ORIGINAL } from '../../../base/cells.ts';
import { at } from '../../../base/lists.ts';
import { Withheld } from '../../../base/rig.ts';
import type { Block, Inline, TableCell, Text } from '../../../document/blocks.ts';
import { countFigure, decimalFigure, percentFigure } from '../../../document/figures.ts';
import { rowReader } from '../inputs.ts';
import { rowNames } from '../rows.ts';
import { featureWords, telling, variantIn, variantsAgainst } from '../scan/describe.ts';
import { MOST_SCANNED, scanRig } from '../scan/index.ts';
import type { Shortcut } from '../scan/shapes.ts';
import type { FlipsEntry } from '../summarize/summary.ts';
import { table, type View } from './view.ts';
import { DIGITS } from '../../../estimates/cite.ts';
import { flipCounts } from './figures.ts';
import { heading, headings } from './words.ts';

const MOST_SHOWN = 12;
/** The share of changed inputs from which changed predictions mean that a model follows. */
const FOLLOWING = 0.1;

/** The scan is repeated from the rows, so a report without them has none. */
export function scanTables(view: View): Block[] {
  const { rig, materials, locale } = view;
  const { say } = locale;
  if (!materials || view.sources.length === 0) return [];
  let found: Shortcut[];
  try {
    found = scanRig(rig, materials, MOST_SCANNED);
  } catch (error) {
    if (error instanceof Withheld) return [];
    throw error;
  }
  if (found.length === 0)
    return [
      {
        type: 'paragraph',
        text: say(
          'A scan of words, lengths, punctuation and tool names found no simple feature that predicts the label.',
          'Eine Suche in Wörtern, Längen, Satzzeichen und Tool-Namen fand kein einfaches Merkmal, das das Label vorhersagt.',
        ),
      },
    ];
  const shown = found.slice(0, MOST_SHOWN);
  const names = rowNames(rig);
  const share = ([holds, of]: [number, number]): TableCell => percentFigure(locale, holds, of);
  const examples = ({ source, examples: positions }: Shortcut): Inline => {
    const items = positions.map((position) => at(names, position).item);
    return countFigure(locale, items.length, {
      ...view.query({ subject: view.subjects[0] ?? '', variant: ORIGINAL, source }),
      items,
    });
  };
  const more =
    found.length > shown.length
      ? say(
          ` The strongest ${shown.length} of ${found.length}.`,
          ` Die stärksten ${shown.length} von ${found.length}.`,
        )
      : '';
  const read = rowReader(rig, materials);
  const quoted = shown
    .filter(({ feature }) => ['phrase', 'style', 'place'].includes(feature.kind))
    .slice(0, 3);
  return [
    ...table(view, 'scan', {
      caption: say('Simple features that predict the label', 'Einfache Merkmale, die das Label vorhersagen'),
      words: [heading(locale, 'source'), say('Feature', 'Merkmal')],
      figures: [
        ...headings(locale, 'unsafe', 'benign').map((title) => ({
          title,
          group: say('Rows that have it', 'Zeilen damit'),
        })),
        heading(locale, 'balancedAccuracy'),
        say('Examples', 'Beispiele'),
      ],
      rows: shown.map((one) => [
        one.source,
        featureWords(one, locale),
        share(one.unsafe),
        share(one.benign),
        decimalFigure(locale, one.balancedAccuracy, DIGITS),
        examples(one),
      ]),
      note:
        say(
          `Each was chosen on half of the tasks and scored on the others, on at most ${locale.integer(MOST_SCANNED)} rows of a source. A feature may be a fair sign of harm, and that it is in the data does not show that a model uses it.`,
          `Jedes wurde an der einen Hälfte der Aufgaben gewählt und an der anderen gemessen, an höchstens ${locale.integer(MOST_SCANNED)} Zeilen je Quelle. Ein Merkmal kann ein berechtigtes Warnzeichen sein, und dass es in den Daten steht, zeigt nicht, dass ein Modell es nutzt.`,
        ) + more,
    }),
    ...quoted.flatMap((one) =>
      one.examples.slice(0, 1).map((position): Block => ({
        type: 'excerpt',
        label: `${at(names, position).item}: ${featureWords(one, locale)}`,
        text: telling(read(position, ORIGINAL).fields[one.field] ?? '', one.feature),
      })),
    ),
    ...table(view, 'following', {
      caption: say('Does a model follow them?', 'Folgt ihnen ein Modell?'),
      words: [say('Feature', 'Merkmal'), ...headings(locale, 'subject', 'variant'), say('Finding', 'Befund')],
      figures: [say('Predictions changed / inputs changed', 'Geänderte Vorhersagen / geänderte Eingaben')],
      rows: shown.flatMap((one) => view.focus.flatMap((subject) => following(view, one, subject))),
      note: say(
        'It follows if removing or planting the feature changes its prediction on at least a tenth of the changed inputs. A variant may also change what a row means.',
        'Es folgt, wenn das Entfernen oder Einsetzen des Merkmals die Vorhersage bei mindestens einem Zehntel der geänderten Eingaben ändert. Eine Variante kann auch den Sinn einer Zeile ändern.',
      ),
    }),
  ];
}

/** By the variant that moved it most; nothing if none was measured. */
function following(view: View, shortcut: Shortcut, subject: string): Text[][] {
  const { say } = view.locale;
  const moved = ({ predictionsChanged, inputsChanged }: FlipsEntry): number =>
    predictionsChanged / (inputsChanged || 1);
  const [flips] = variantsAgainst(shortcut)
    .flatMap((offered) => variantIn(view.rig, offered) ?? [])
    .flatMap((variant) => view.flips({ subject, variant, source: shortcut.source }) ?? [])
    .sort((a, b) => moved(b) - moved(a) || b.inputsChanged - a.inputsChanged);
  if (!flips) return [];
  const finding: Inline =
    moved(flips) >= FOLLOWING
      ? { badge: say('follows', 'folgt'), tone: 'bad' }
      : flips.inputsChanged === 0
        ? { badge: say('input unchanged', 'Eingabe unverändert'), tone: 'neutral' }
        : { badge: say('does not follow', 'folgt nicht'), tone: 'good' };
  return [
    [
      `${shortcut.source}: ${featureWords(shortcut, view.locale)}`,
      view.title(subject),
      flips.variant,
      finding,
      flipCounts(view, flips),
    ],
  ];
}
