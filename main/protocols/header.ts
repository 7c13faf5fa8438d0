import { z } from 'zod';

/** A name that people type and that tables show. */
export const nameSchema = z
  .string()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, 'A name cannot hold line breaks or control characters.');

/** The keys that every rig has. A protocol spreads them into its own schema. */
export function rigHeader<Kind extends string>(kind: Kind): HeaderShape & { kind: z.ZodLiteral<Kind> } {
  return { ...headerShape, kind: z.literal(kind) };
}

const headerShape = {
  rigbook: z.literal(1).describe('The version of the rig format.'),
  study: nameSchema.describe(
    'The name under which the notebook keeps this rig, its amendments and its runs.',
  ),
  title: z.string().nullish().describe('The title of the report.'),
  question: z.string().nullish().describe('What the study asks.'),
  authors: z.array(z.string()).default([]).describe('Named in the report and its citation.'),
  prose: z.string().nullish().describe('Your own text for the report, in Markdown.'),
  limitations: z.array(z.string()).default([]).describe('Listed under "What this does not show".'),
};

type HeaderShape = typeof headerShape;
export type RigHeader = z.infer<z.ZodObject<HeaderShape>>;
