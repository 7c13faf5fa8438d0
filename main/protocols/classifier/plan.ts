import { at, lazy, sum } from '../../base/lists.ts';
import type { Slots } from '../../base/plan.ts';
import type { Subject } from '../../base/rig.ts';
import { rowNames, sealedOf } from './rows.ts';
import type { ClassifierRig } from './shapes.ts';
import { variantsOf } from './subjects.ts';

/** A row's variants stand together: they share most of their text, and often their tokens. */
export function plan(rig: ClassifierRig): (subject: Subject) => Slots {
  const rows = sum(rig.metadata.files.flat().map((file) => file.rows));
  const names = lazy(() => rowNames(rig));
  const sealed = sealedOf(rig);
  const open = lazy(() =>
    [...names().keys()].filter(
      (position) => !sealed.some(({ source }) => source === at(names(), position).source),
    ),
  );
  return (subject) => {
    const left = subject.unsealed ? 0 : sum(sealed.map((source) => source.rows.length));
    const variants = variantsOf(rig, subject);
    return {
      length: (rows - left) * variants.length,
      at(offset) {
        const [row, step] = [Math.floor(offset / variants.length), offset % variants.length];
        const position = left > 0 ? at(open(), row) : row;
        const { source, item } = at(names(), position);
        return {
          position,
          source,
          item,
          variant: at(variants, step),
          pass: 1,
          baseline: step === 0 ? null : offset - step,
        };
      },
    };
  };
}
