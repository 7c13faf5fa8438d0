import { distinct } from '../../base/lists.ts';
import type { Block, Text } from '../../document/blocks.ts';
import type { Basis } from '../basis.ts';
import { section } from '../words.ts';

export function limitationsOf({ views, presentation }: Basis): Text[] {
  return [...distinct(views.flatMap(({ prose }) => prose.limitations)), ...presentation.limitations];
}

export function limitsSection(basis: Basis): Block[] {
  const [items, { say }] = [limitationsOf(basis), basis.locale];
  const byAuthor = items.length - basis.presentation.limitations.length;
  const topics = items.map((_, index) =>
    index < byAuthor ? say('by the author', 'eigene Angaben') : say('of the design', 'zum Versuchsplan'),
  );
  return section('limits', say('What this does not show', 'Was das nicht zeigt'), [
    { type: 'list', items, topics },
  ]);
}
