import { z } from 'zod';
import { LANGUAGES } from '../document/locale.ts';

const text = z.string().min(1);
const smokeFlags = { only: z.array(text).optional(), serverMachine: text.optional() };
const runFlags = {
  ...smokeFlags,
  reason: text.optional(),
  accept: z.array(text).optional(),
  serverSettings: z.record(z.string().regex(/^[^=]+$/), z.string()).optional(),
};
const lang = z.enum(LANGUAGES).optional();

/** The commands that measure, and so need a process of their own. */
export const jobRequestSchema = z.discriminatedUnion('command', [
  z.strictObject({ command: z.literal('smoke'), rig: text, ...smokeFlags }),
  z.strictObject({ command: z.literal('run'), rig: text, ...runFlags }),
  z.strictObject({ command: z.literal('screen'), models: z.array(text).min(1), lang, ...runFlags }),
  z.strictObject({ command: z.literal('reproduce'), bundle: text, rig: text.optional(), ...runFlags }),
  z.strictObject({ command: z.literal('resume'), run: text }),
  z.strictObject({ command: z.literal('demo'), lang }),
]);

export type JobRequest = z.infer<typeof jobRequestSchema>;

/** Values follow `=` and operands follow `--`, so that none can be taken for an option. */
export function commandLineOf(request: JobRequest, notebook: string): string[] {
  const given: Partial<Record<string, string | string[] | Record<string, string>>> = request;
  const flag = (name: string, key = name): string[] => {
    const value = given[key] ?? [];
    if (typeof value === 'string') return [`--${name}=${value}`];
    const values = Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join('='));
    return values.map((one) => `--${name}=${one}`);
  };
  return [
    request.command,
    `--notebook=${notebook}`,
    '--json',
    '--progress=json',
    ...['only', 'reason', 'accept', 'lang'].flatMap((name) => flag(name)),
    ...flag('server-machine', 'serverMachine'),
    ...flag('server-setting', 'serverSettings'),
    ...(request.command === 'reproduce' ? flag('rig') : []),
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
    case 'demo':
      return [];
  }
}
