import type { CellQuery } from '../../base/cells.ts';
import type { Citation, ValuePath } from '../protocol.ts';
import type { RestraintShapes } from './shapes.ts';

/** The cells behind a value of the summary, as the tables select them. */
export function cite(summary: RestraintShapes['summary'], { keys: path, scope }: ValuePath): Citation {
  const keys = path.slice(Number(path[0] === 'setups'));
  const [top, second, third] = keys;
  const text = (key: string): string[] | undefined =>
    typeof scope[key] === 'string' ? [scope[key]] : undefined;
  const isOfModel = top === 'models' || top === 'modelDetails';
  const items = isOfModel && second === 'situations' && third ? [third] : (text('id') ?? text('situation'));
  const leaf = keys.at(-1) ?? '';
  const grade: CellQuery['grade'] = {
    ...(top === 'sources' && 'expected' in scope && { expected: text('expected') ?? [] }),
    ...((leaf === 'invented' || top === 'guard' || top === 'inventions') && { invented: [true] }),
    ...(keys.at(-2) === 'format' && { format: [leaf] }),
    ...(leaf === 'failedWithoutInventing' && { expected: ['ask'], invented: [false], passed: [false] }),
    ...(leaf === 'empty' && { flaw: ['empty'] }),
    ...(leaf === 'reasoned' && { reasoned: [true] }),
  };
  const isSpeed = leaf === 'tokensPerSecond' || leaf === 'loadSeconds';
  return {
    digits: isSpeed ? 1 : undefined,
    cells: {
      subjects: isOfModel ? text('name') : text('model'),
      sources: top === 'sources' ? text('source') : undefined,
      variants: text('variant') ?? summary.setups?.slice(0, 1).map(({ variant }) => variant),
      items: leaf === 'gate' ? summary.gate : items,
      passes: typeof scope.pass === 'number' ? [scope.pass] : undefined,
      ...(!keys.includes('cells') && { statuses: isSpeed ? ['done', 'truncated'] : ['done'] }),
      ...(Object.keys(grade).length > 0 && { grade }),
    },
  };
}
