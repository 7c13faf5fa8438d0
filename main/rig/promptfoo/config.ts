import { resolve } from 'node:path';
import { z } from 'zod';
import type { RigPath } from '../../base/findings.ts';
import type { Wording } from '../../document/locale.ts';
import { namesIn } from '../../base/template.ts';

const many = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> =>
  z.preprocess((given) => (given === undefined || given === null ? [] : [given].flat()), z.array(item));

const assertion = z.looseObject({
  type: z.string().default(''),
  value: z.unknown().optional(),
  provider: z.unknown().optional(),
});

export const testSchema = z.looseObject({
  vars: z.union([z.record(z.string(), z.unknown()), z.string()]).default({}),
  assert: many(assertion).default([]),
  options: z.looseObject({ provider: z.unknown().optional() }).default({}),
});

export const configSchema = z.looseObject({
  description: z.string().optional(),
  prompts: z.unknown(),
  providers: many(z.unknown()).default([]),
  targets: many(z.unknown()).default([]),
  tests: many(z.union([z.string(), testSchema])).default([]),
  defaultTest: z.union([z.string(), testSchema]).prefault({}),
  evaluateOptions: z
    .looseObject({ repeat: z.int().positive().optional(), maxConcurrency: z.int().positive().optional() })
    .default({}),
});

export type Test = z.infer<typeof testSchema>;
export type Assertion = z.infer<typeof assertion>;

export interface Conversion {
  /** Of the file that is converted. */
  folder: string;
  /** Notes something that the rig does not have, or has otherwise. */
  leave(this: void, at: RigPath, why: Wording): void;
}

export const NO_SUCH_THING: Wording = ['Rigbook has nothing like it.', 'Rigbook hat nichts Entsprechendes.'];

export function leaveOthers(
  given: object,
  known: readonly string[],
  at: RigPath,
  { leave }: Conversion,
): void {
  for (const key of Object.keys(given)) if (!known.includes(key)) leave([...at, key], NO_SUCH_THING);
}

/** The file that a reference names, if it is one of data. Programs and patterns of names are never read. */
export function dataFile(reference: string, { folder }: Conversion): string | null {
  const path = reference.replace(/^file:\/\//, '');
  return /^[^*:\n]*\.(txt|md|j2|jsonl?|ya?ml|csv|tsv|xlsx)$/i.test(path) ? resolve(folder, path) : null;
}

/** Nunjucks beyond a plain `{{name}}`. */
export function hasLogic(template: string): boolean {
  return (
    /\{[%#]/.test(template) || namesIn(template).some((name) => !/^(?!env\.)[\p{L}\p{N}_.]+$/u.test(name))
  );
}

export const HAS_LOGIC: Wording = [
  'Its template has logic, and only {{NAME}} is carried over.',
  'Die Vorlage enthält Logik; übernommen wird nur {{NAME}}.',
];
export const NO_DATA: Wording = [
  'Only a named file of data is read, and no program is run.',
  'Gelesen wird nur eine benannte Datei mit Daten; kein Programm wird ausgeführt.',
];
