import { ORIGINAL } from '../../base/cells.ts';
import type { Citation } from '../../estimates/cite.ts';
import type { ValuePath } from '../../estimates/shapes.ts';
import type { Determinism } from './shapes.ts';

export function cellsOf({ keys, scope }: ValuePath, _usual: unknown, summary: object): Citation['cells'] {
  const { models } = summary as Determinism['summary'];
  const model = models.find(({ name }) => name === scope.name);
  if (!model) return {};
  const isOfControls = keys.includes('controls');
  const group = scope.id ?? scope.group;
  const groups = model.groups.filter(({ id, control }) => (group ? id === group : control === isOfControls));
  return { subjects: [model.name], items: groups.map(({ id }) => id), variants: [ORIGINAL] };
}
