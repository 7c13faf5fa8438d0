import { readLabel } from '../../../base/cell-values.ts';
import type { RigPath } from '../../../base/findings.ts';
import { distinct } from '../../../base/lists.ts';
import type { RigFiles } from '../../rig-files.ts';
import type { LabelsSource } from '../schema.ts';
import type { Label } from '../shapes.ts';

export interface LabelReading {
  positive: Label[];
  negative: Label[];
}

/** In the form in which cells are read, and sorted, so that `[1, 0.5]` hashes like `["0.5", true]`. */
export function resolveLabels(labels: LabelsSource, at: RigPath, files: RigFiles): LabelReading {
  const read = (listed: NonNullable<LabelsSource['positive']>): Label[] =>
    distinct([listed].flat().flatMap((label) => readLabel(label, false) ?? [])).sort();
  const positive = read(labels.positive ?? 1);
  const negative = read(labels.negative ?? 0);
  const both = positive.find((label) => negative.includes(label));
  if (both === undefined) return { positive, negative };
  throw files.problem(
    at,
    `The label ${JSON.stringify(both)} is both positive and negative.`,
    'List each label once. Unless you say otherwise, `positive` is [1] and `negative` is [0].',
  );
}
