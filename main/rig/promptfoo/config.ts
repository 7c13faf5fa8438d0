import { z } from 'zod';
import type { RigPath } from '../../base/findings.ts';
import type { Json, JsonObject } from '../../base/json.ts';
import type { Wording } from '../../document/locale.ts';
import type { Templates } from './templates.ts';

const many = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> =>
  z.preprocess((given) => (given === undefined || given === null ? [] : [given].flat()), z.array(item));

const json = z.custom<Json>().optional();
const object = z.record(z.string(), z.custom<Json>());

export const assertionSchema = z.looseObject({
  type: z.string().default(''),
  value: json,
  threshold: z.coerce.number().optional(),
  weight: z.number().optional(),
  transform: z.string().optional(),
  config: object.optional(),
  provider: json,
  rubricPrompt: json,
  assert: many(z.custom<Json>()).optional(),
});

export const testSchema = z.looseObject({
  description: json,
  vars: z.union([object, many(z.string())]).optional(),
  assert: many(z.custom<Json>()).default([]),
  threshold: z.number().optional(),
  metadata: object.optional(),
  options: z
    .looseObject({
      prefix: z.string().optional(),
      suffix: z.string().optional(),
      transform: z.string().optional(),
      postprocess: z.string().optional(),
      storeOutputAs: z.string().optional(),
      disableVarExpansion: z.boolean().optional(),
      provider: json,
      rubricPrompt: json,
      factuality: z.record(z.string(), z.number()).optional(),
    })
    .nullish()
    .transform((options) => options ?? {}),
});

export const configSchema = z.looseObject({
  description: z.string().optional(),
  prompts: json,
  providers: many(z.custom<Json>()).default([]),
  targets: many(z.custom<Json>()).default([]),
  tests: many(z.custom<Json>()).default([]),
  scenarios: many(z.custom<Json>()).default([]),
  defaultTest: json,
  evaluateOptions: z
    .looseObject({ repeat: z.int().positive().optional(), maxConcurrency: z.int().positive().optional() })
    .default({}),
});

export type Config = z.infer<typeof configSchema>;
export type Test = z.infer<typeof testSchema>;
export type Assertion = z.infer<typeof assertionSchema> & {
  at: RigPath;
  /** Those of an `assert-set`. */
  members: Assertion[];
};

/** A test as promptfoo runs it: with its defaults, and one value for each variable. */
export interface Case {
  at: RigPath;
  vars: JsonObject;
  assertions: Assertion[];
  threshold?: number;
  options: Test['options'];
  /** What a script finds under `context.test`. */
  about: JsonObject;
}

/** What the rig lacks because of it. A `setting` is anything else, and `changed` is there with another meaning. */
export type Loss = 'assertion' | 'test' | 'prompt' | 'provider' | 'setting' | 'changed';

export interface Conversion {
  /** The file that is converted, and its folder. */
  file: string;
  folder: string;
  templates: Templates;
  /** Notes something that the rig does not have, or has otherwise. */
  leave(this: void, at: RigPath, loss: Loss, why: Wording): void;
}

/** Thrown where a part cannot be carried over. Whoever catches it knows what is lost with it. */
export class CannotCarry extends Error {
  readonly why: Wording;

  constructor(english: string, german: string) {
    super(english);
    this.why = [english, german];
  }
}

/** What `make` gives, or else nothing and a note. */
export function carried<T>(at: RigPath, loss: Loss, { leave }: Conversion, make: () => T[]): T[] {
  try {
    return make();
  } catch (error) {
    if (!(error instanceof CannotCarry)) throw error;
    leave(at, loss, error.why);
    return [];
  }
}

export const NO_SUCH_THING: Wording = ['Rigbook has nothing like it.', 'Rigbook hat nichts Entsprechendes.'];

export function leaveOthers(
  given: object,
  known: readonly string[],
  at: RigPath,
  { leave }: Conversion,
): void {
  for (const key of Object.keys(given))
    if (!known.includes(key)) leave([...at, key], 'setting', NO_SUCH_THING);
}

export function placeText(at: RigPath): string {
  return at
    .map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step))
    .join('');
}
