import { z } from 'zod';

/** A dated fingerprint. The schema is the allow-list: no serial, address or user name has a place in it. */
export const machineSchema = z.object({
  /** Random, kept in `RIGBOOK_HOME`. */
  id: z.string().min(1),
  name: z.string().min(1),
  takenAt: z.iso.datetime(),
  cpu: z.object({
    model: z.string().nullable(),
    architecture: z.string(),
    cores: z.number().nullable(),
    threads: z.number().nullable(),
  }),
  memoryBytes: z.number().nullable(),
  /** Null when the probe failed, empty when there is no GPU. */
  gpus: z
    .array(
      z.object({
        vendor: z.string().nullable(),
        model: z.string(),
        vramBytes: z.number().nullable(),
        driver: z.string().nullable(),
      }),
    )
    .nullable(),
  os: z.object({
    platform: z.string(),
    name: z.string().nullable(),
    release: z.string().nullable(),
    kernel: z.string().nullable(),
  }),
  versions: z.object({
    rigbook: z.string(),
    node: z.string(),
    onnxruntime: z.string().nullable(),
    ollama: z.string().nullable(),
  }),
  /** Why a field is null, by the field's path. */
  unknown: z.record(z.string(), z.string()),
});

export type Machine = z.infer<typeof machineSchema>;

/** The machine on which the models ran, and how that is known. */
export const servingSchema = z.object({
  how: z.enum(['observed', 'declared', 'unknown']),
  machine: machineSchema.nullable(),
  /** Settings that no route reveals, such as flash attention, as the user declared them. */
  settings: z.record(z.string(), z.string()),
});

export type Serving = z.infer<typeof servingSchema>;

/** What the driving machine was doing at the start or end of a segment. */
export const conditionsSchema = z.object({
  /** One-minute load average; null where the system has none. */
  load: z.number().nullable(),
  freeMemoryBytes: z.number(),
  power: z.enum(['mains', 'battery', 'unknown']),
});

export type Conditions = z.infer<typeof conditionsSchema>;

/** The machine that served the models. An undeclared remote one has no name, only a way to it. */
export function serverName({ machine, serving }: { machine: Machine; serving?: Serving }): string {
  return serving ? (serving.machine?.name ?? `${machine.name} → ?`) : machine.name;
}
