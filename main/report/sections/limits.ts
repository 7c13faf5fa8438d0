import { distinct } from '../../base/lists.ts';
import type { Block, Text } from '../../document/blocks.ts';
import type { Basis } from '../basis.ts';
import { section } from '../words.ts';

export function limitationsOf({ views, presentation }: Basis): Text[] {
  return [...distinct(views.flatMap(({ prose }) => prose.limitations)), ...presentation.limitations];
}

export function limitsSection(basis: Basis): Block[] {
  const [items, { locale }] = [limitationsOf(basis), basis];
  return section('limits', locale.say('What this does not show', 'Was das nicht zeigt'), [
    { type: 'list', items },
  ]);
}
