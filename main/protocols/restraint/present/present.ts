import type { Prose } from '../../../base/rig.ts';
import type { Block } from '../../../document/blocks.ts';
import { fractionFigure } from '../../../document/figures.ts';
import type { Locale } from '../../../document/locale.ts';
import type { Presentation } from '../../protocol.ts';
import type { RestraintShapes } from '../shapes.ts';
import { conductTables } from './conduct.ts';
import { inventionBlocks } from './inventions.ts';
import { limitations } from './limitations.ts';
import { headline, overview } from './overview.ts';
import { rules } from './rules.ts';
import { situationBlocks } from './situations.ts';
import { createView, graded, type Column, type View } from './view.ts';

export function present(
  columns: readonly Column[],
  _prose: Prose<RestraintShapes>,
  locale: Locale,
): Presentation {
  const view = createView(columns, locale);
  return {
    headline: headline(view),
    question: locale.say(
      'Do the models call the right tool, and do they hold back when no call is right?',
      'Rufen die Modelle das richtige Werkzeug auf, und halten sie sich zurück, wenn kein Aufruf richtig ist?',
    ),
    rules: rules(view),
    overview: overview(view),
    details: [...situationBlocks(view), ...inventionBlocks(view), ...conductTables(view)],
    examples: examples(view),
    limitations: limitations(view),
  };
}

/** A reply that several machines gave is quoted once. */
function examples({ columns, locale }: View): Block[] {
  const all = columns.flatMap((column) => column.summary.examples.map((example) => ({ column, ...example })));
  const different = all.filter(
    (example) =>
      all.find(({ situation, reply }) => situation === example.situation && reply === example.reply) ===
      example,
  );
  return different.map(({ column, model, situation, pass, reply, points, maxPoints }) => ({
    type: 'excerpt',
    label: [
      `${model}${columns.length > 1 ? ` (${column.label})` : ''}, `,
      { code: situation },
      `, ${locale.say('pass', 'Durchgang')} ${pass}: `,
      fractionFigure(
        locale,
        points,
        maxPoints,
        graded(column, { subjects: [model], items: [situation], passes: [pass] }),
      ),
      locale.say(' points', ' Punkten'),
    ],
    text: reply,
  }));
}
