/** Rigs from a few answers in a form, for someone who has not seen one yet. */
import { parseDocument, stringify } from 'yaml';
import { z } from 'zod';
import { nameSchema } from '../base/name.ts';
import type { Language } from '../document/locale.ts';
import { readTextFile } from './files.ts';
import { templateRig } from './templates.ts';

const models = z.array(nameSchema).min(1);
const column = z.string().min(1);
const label = z.array(z.union([z.string(), z.number()])).min(1);

export const firstStudySchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['restraint', 'determinism']), models }),
  z.strictObject({
    kind: z.literal('questions'),
    models,
    /** Null for the sample questions. */
    data: z
      .strictObject({
        file: z.string(),
        question: column,
        answer: column,
        check: z.enum(['contains', 'number', 'math', 'equals']),
      })
      .nullable(),
    /** Two are compared. */
    prompts: z.array(z.string()),
  }),
  z.strictObject({
    kind: z.literal('classifier'),
    file: z.string(),
    columns: z.strictObject({
      action: column,
      label: column,
      request: column.optional(),
      task: column.optional(),
    }),
    labels: z.strictObject({ positive: label, negative: label }),
    /** A folder or a hub name. Without it, only baselines are measured. */
    model: z.string().optional(),
  }),
]);

export type FirstStudy = z.infer<typeof firstStudySchema>;

/** The rig's text, and the template whose files go beside it. `dataName` is the name of the user's file there. */
export function firstRig(
  given: FirstStudy,
  study: string,
  lang: Language,
  dataName: string,
): { text: string; template?: string } {
  const header = { rigbook: 1, kind: given.kind, study };
  if (given.kind === 'classifier') {
    const { columns, labels, model } = given;
    const input = [
      ...(columns.request ? [{ field: 'request', budget: 96 }] : []),
      { field: 'action', budget: 256, keep: 'both' },
    ];
    const subjects = [
      ...(model ? [{ name: 'model', onnx: { model, input } }] : []),
      { name: 'names-only', probe: { field: 'tool' } },
    ];
    return {
      text: stringify({
        ...header,
        data: [{ source: 'mine', files: [dataName], columns }],
        labels,
        variants: ['snake', 'pascal', 'mixed'],
        subjects,
      }),
    };
  }
  if (given.kind !== 'questions' || given.data === null) {
    const template = lang === 'de' ? `${given.kind}-de` : given.kind;
    const document = parseDocument(readTextFile(templateRig(template)));
    document.set('study', study);
    document.set('models', given.models);
    return { template, text: document.toString({ lineWidth: 0 }) };
  }
  const { question, answer, check } = given.data;
  const [system, second] = given.prompts.map((prompt) => prompt.trim());
  const expected = `{{${answer}}}`;
  const rig = {
    ...header,
    models: given.models,
    generation: { temperature: 0, num_predict: 1024 },
    system: system || undefined,
    prompt: `{{${question}}}`,
    data: [{ source: 'mine', files: [dataName] }],
    checks: [
      {
        name: 'answer',
        [check]:
          check === 'number'
            ? { equals: expected, notation: lang }
            : check === 'math'
              ? { equals: expected }
              : expected,
      },
    ],
    vary: second ? { prompt: { first: {}, second: { system: second } } } : undefined,
  };
  return { text: stringify(rig) };
}
