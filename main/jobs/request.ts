import { z } from 'zod';
import { LANGUAGES } from '../document/locale.ts';

const text = z.string().min(1);
const pairs = z.record(z.string().regex(/^[^=]+$/), z.string()).optional();
const smokeFlags = { only: z.array(text).optional(), serverMachine: text.optional() };
const runFlags = {
  ...smokeFlags,
  reason: text.optional(),
  accept: z.array(text).optional(),
  serverSettings: pairs,
};
const lang = z.enum(LANGUAGES).optional();

/** The commands that measure or work at length, and so need a process of their own. */
export const jobRequestSchema = z.discriminatedUnion('command', [
  z.strictObject({ command: z.literal('smoke'), rig: text, ...smokeFlags }),
  z.strictObject({ command: z.literal('run'), rig: text, ...runFlags }),
  z.strictObject({ command: z.literal('screen'), models: z.array(text).min(1), lang, ...runFlags }),
  z.strictObject({
    command: z.literal('reproduce'),
    bundle: text,
    original: text.optional(),
    /** A rig file that reads the withheld data. */
    donorRig: text.optional(),
    /** By subject name: its model folder or its server's URL. */
    places: pairs,
    ...runFlags,
  }),
  z.strictObject({
    command: z.literal('augment'),
    files: z.array(text).min(1),
    out: text,
    columns: pairs,
    sheet: text.optional(),
    variant: text.optional(),
    copies: z.int().optional(),
    seed: z.int().optional(),
    renameRequest: z.boolean().optional(),
  }),
  z.strictObject({ command: z.literal('resume'), run: text }),
  z.strictObject({ command: z.literal('demo'), lang }),
]);

export type JobRequest = z.infer<typeof jobRequestSchema>;

/** The option that carries each field. */
const OPTIONS: Readonly<Record<string, string>> = {
  only: 'only',
  reason: 'reason',
  accept: 'accept',
  lang: 'lang',
  serverMachine: 'server-machine',
  serverSettings: 'server-setting',
  original: 'run',
  places: 'model',
  donorRig: 'rig',
  out: 'out',
  columns: 'column',
  sheet: 'sheet',
  variant: 'variant',
  copies: 'copies',
  seed: 'seed',
  renameRequest: 'rename-request',
};

type Value = string | number | boolean | string[] | Record<string, string> | undefined;

/** Values follow `=` and operands follow `--`, so that none can be taken for an option. */
export function commandLineOf(request: JobRequest, notebook: string): string[] {
  const options = Object.entries<Value>(request).flatMap(([field, value]) => {
    const option = OPTIONS[field];
    if (option === undefined || value === undefined || value === false) return [];
    if (value === true) return [`--${option}`];
    const values =
      typeof value !== 'object'
        ? [value]
        : Array.isArray(value)
          ? value
          : Object.entries(value).map((pair) => pair.join('='));
    return values.map((one) => `--${option}=${one}`);
  });
  return [
    request.command,
    `--notebook=${notebook}`,
    '--json',
    '--progress=json',
    ...options,
    '--',
    ...operandsOf(request),
  ];
}

function operandsOf(request: JobRequest): string[] {
  switch (request.command) {
    case 'smoke':
    case 'run':
      return [request.rig];
    case 'screen':
      return request.models;
    case 'reproduce':
      return [request.bundle];
    case 'resume':
      return [request.run];
    case 'augment':
      return request.files;
    case 'demo':
      return [];
  }
}
