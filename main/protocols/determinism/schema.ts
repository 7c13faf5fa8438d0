import { z } from 'zod';
import { nameSchema } from '../../base/name.ts';
import { withForm } from '../../document/form.ts';
import { generationSchema } from '../../subjects/chat/generation.ts';
import { modelsSchema } from '../chat/models.ts';
import { rigHeader } from '../header.ts';
import { DETERMINISM_FORM, PROMPT_FORM, SETTING_FORM } from './form.ts';

export const STARTS = ['cold', 'warm'] as const;
export const SEEDS = ['same', 'per-pass'] as const;

const idSchema = nameSchema.regex(/^[^/]*$/, 'An id cannot hold "/", which joins the parts of a group id.');

const promptSchema = withForm(
  z.strictObject({
    id: idSchema.describe('The name of the prompt in tables.'),
    user: z.string().min(1).describe("The user's message."),
    system: z.string().optional().describe("A system message in place of the rig's."),
  }),
  PROMPT_FORM,
);

const settingSchema = withForm(
  z.strictObject({
    id: idSchema.describe('The name of these settings in tables.'),
    generation: generationSchema.default({}).describe("Settings that replace the rig's and the model's."),
  }),
  SETTING_FORM,
);

export const determinismSchema = withForm(
  z.strictObject({
    ...rigHeader('determinism'),
    models: modelsSchema,
    passes: z.int().min(2).max(1000).default(3).describe('How often the request of each group is made.'),
    generation: generationSchema.optional().describe('The settings that all groups start from.'),
    system: z.string().optional().describe('The system message of every prompt.'),
    prompts: z.array(promptSchema).min(1).describe('Prompts that a model can answer within `num_predict`.'),
    settings: z
      .array(settingSchema)
      .min(1)
      .default([{ id: 'default', generation: {} }])
      .describe('Each prompt is asked under each of these. Default: one, with `generation` as it is.'),
    starts: z
      .array(z.enum(STARTS))
      .min(1)
      .default([...STARTS])
      .describe('`cold` unloads the model before each request; `warm` asks once beforehand. Default: both.'),
    seeds: z
      .union([z.enum(SEEDS), z.array(z.enum(SEEDS)).min(1)])
      .default([...SEEDS])
      .describe('`same` keeps the seed; `per-pass` sends seed + pass − 1. Default: both.'),
  }),
  DETERMINISM_FORM,
);

export type DeterminismSource = z.infer<typeof determinismSchema>;
