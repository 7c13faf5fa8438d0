import { ORIGINAL } from '../../base/cells.ts';
import type { Citation, ValuePath } from '../protocol.ts';
import type { Determinism } from './shapes.ts';

export function cite({ models }: Determinism['summary'], { keys, scope }: ValuePath): Citation {
  const model = models.find(({ name }) => name === scope.name);
  if (!model) return {};
  const isOfControls = keys.includes('controls');
  const group = scope.id ?? scope.group;
  const groups = model.groups.filter(({ id, control }) => (group ? id === group : control === isOfControls));
  return { cells: { subjects: [model.name], items: groups.map(({ id }) => id), variants: [ORIGINAL] } };
}
