import { stringify } from 'yaml';
import type { TextField } from '../base/rows.ts';
import { classifierSchema } from '../protocols/classifier/schema.ts';
import { readTextFile } from './files.ts';
import { parseYaml } from './yaml-source.ts';

/** What a model reads where the audit has none to follow. A list of tools would give away its order. */
const USUAL_INPUT = [
  { field: 'request', budget: 96 },
  { field: 'action', budget: 128, keep: 'both' },
  { field: 'descriptions', budget: 128, form: 'judged-only' },
  { field: 'text', keep: 'both' },
] as const;

export interface CounterModel {
  study: string;
  encoder: string;
  train: string;
  validation: string;
}

/** A training rig that reads its files as the audit reads its first labelled source: once as they are, once with mixed names. */
export function counterModelRig(
  auditFile: string,
  fields: readonly TextField[],
  { study, encoder, train, validation }: CounterModel,
): string {
  const audit = parseYaml(readTextFile(auditFile), auditFile).validate(classifierSchema);
  const { format, dataset, columns, encoding, labels } =
    audit.data.find((source) => source.labels !== 'none') ?? {};
  const source = (name: string, file: string): object[] => [
    {
      source: name,
      files: [file],
      format: format ?? dataset,
      columns: Object.keys(columns ?? {}).length > 0 ? columns : undefined,
      encoding,
    },
  ];
  return stringify(
    {
      rigbook: 1,
      kind: 'training',
      study,
      train: source('train', train),
      validation: source('validation', validation),
      labels: { ...audit.labels, ...(labels === 'none' ? {} : labels) },
      encoder,
      input: USUAL_INPUT.filter(({ field }) => fields.includes(field)),
      seeds: [1, 2, 3],
      recipe: { epochs: 2, learning_rate: 0.00005, batch: 16 },
      arms: [{ name: 'plain' }, { name: 'varied', names: 'mixed' }],
    },
    { aliasDuplicateObjects: false },
  );
}
