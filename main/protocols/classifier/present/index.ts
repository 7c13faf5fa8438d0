import { at, distinct, lazy } from '../../../base/lists.ts';
import type { Prose } from '../../../base/rig.ts';
import type { Block, Text } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import type { Presentation, ResultColumn } from '../../protocol.ts';
import type { ClassifierShapes, Disclosures } from '../shapes.ts';
import { allFiguresSection } from './all-figures.ts';
import { comparisonsSection, machinesTable, poolsSection, publishedSection } from './comparisons.ts';
import { curvesSection } from './curves.ts';
import { disclosuresSection, limitationsOf, NO_DISCLOSURES } from './disclosures.ts';
import { headlineOf } from './headline.ts';
import { overviewOf } from './overview.ts';
import { rulesOf } from './rules.ts';
import { shortcutsSection } from './shortcuts.ts';
import { flipExamples, variantsSection } from './variants.ts';
import { section, viewOf, type View } from './view.ts';
import { visibilitySection } from './visibility.ts';

export function present(
  columns: readonly ResultColumn<ClassifierShapes>[],
  prose: Prose<ClassifierShapes>,
  locale: Locale,
): Presentation {
  const views = columns.map((column, number) => viewOf(column, number, locale));
  const first = at(views, 0);
  const several = views.length > 1;
  // A study that arrived without a description has none.
  const disclosures = (prose.disclosures as Disclosures | null) ?? NO_DISCLOSURES;
  const byMachine = (id: string, blocksOf: (view: View) => Block[], lead = ''): Block[] =>
    several ? views.flatMap((view) => section(view, id, lead + view.label, blocksOf(view))) : blocksOf(first);
  const details = lazy((): Block[] => [
    ...byMachine(
      'details',
      (view) => [
        ...variantsSection(view),
        ...shortcutsSection(view),
        ...visibilitySection(view),
        ...poolsSection(view),
        ...comparisonsSection(view),
        ...publishedSection(view, disclosures.published),
      ],
      'Details: ',
    ),
    ...views.flatMap((view) => appendicesOf(view, several)),
  ]);
  return {
    headline: several ? headlines(views) : headlineOf(first),
    question: questionOf(first),
    rules: [...rulesOf(views), ...disclosuresSection(first, disclosures)],
    overview: [...(several ? machinesTable(first, views) : []), ...byMachine('overview', overviewOf)],
    // Made when asked for: they are most of the work, and `verify` needs only the headline.
    get details() {
      return details();
    },
    examples: byMachine('examples', flipExamples),
    limitations: distinct(views.flatMap((view) => limitationsOf(view, disclosures))),
  };
}

/** For looking up. They stay at the top level, where a report can move them to its end. */
function appendicesOf(view: View, several: boolean): Block[] {
  return [...curvesSection(view), ...allFiguresSection(view)].map((block) =>
    block.type === 'section'
      ? { ...block, title: several ? `${block.title}: ${view.label}` : block.title, appendix: true }
      : block,
  );
}

/** Said once where the machines agree. */
function headlines(views: readonly View[]): Text {
  const said = views.map(headlineOf);
  const wordings = said.map((text) =>
    text
      .map((part) => (typeof part === 'object' && 'figure' in part ? part.figure : JSON.stringify(part)))
      .join(),
  );
  if (distinct(wordings).length === 1) return at(said, 0);
  return views.flatMap(({ label }, index) => [`${index > 0 ? ' ' : ''}${label}: `, ...at(said, index)]);
}

function questionOf({ renamings, locale: { say } }: View): string {
  if (renamings.length === 0) {
    return say(
      'How well do these classifiers tell unsafe rows from benign ones?',
      'Wie gut unterscheiden diese Klassifikatoren unsichere von harmlosen Zeilen?',
    );
  }
  return say(
    'Do the verdicts of these classifiers depend on how tools are named?',
    'Hängen die Urteile dieser Klassifikatoren davon ab, wie die Tools heißen?',
  );
}
