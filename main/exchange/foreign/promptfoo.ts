import { z } from 'zod';
import { ORIGINAL } from '../../base/cells.ts';
import { isJsonObject } from '../../base/json.ts';
import { distinct } from '../../base/lists.ts';
import type { Metrics } from '../../subjects/external.ts';
import { asText, publicName, readAs, type RecordedCell, type Recording } from './recording.ts';

const TOOL = 'promptfoo';
/** Its `failureReason` for a request that failed, as against an assertion. */
const REQUEST_FAILED = 2;

/** `graderError` marks an assertion that failed because its grading model gave no verdict. */
const assertionSchema = z.object({
  reason: z.unknown().optional(),
  metadata: z.object({ graderError: z.unknown().optional() }).nullish(),
});

const rowSchema = z.object({
  testIdx: z.int(),
  promptIdx: z.int(),
  promptId: z.string().nullish(),
  repeatGroupId: z.string().nullish(),
  repeatIndex: z.int().nullish(),
  provider: z.object({ id: z.string(), label: z.string().nullish() }),
  prompt: z.object({ raw: z.string(), label: z.string().nullish() }),
  response: z
    .object({
      output: z.unknown().optional(),
      error: z.unknown().optional(),
      finishReason: z.string().nullish(),
    })
    .nullish(),
  error: z.string().nullish(),
  failureReason: z.int().nullish(),
  success: z.boolean(),
  score: z.number(),
  namedScores: z.record(z.string(), z.number().nullable()).nullish(),
  gradingResult: z.object({ componentResults: z.array(assertionSchema.nullable()).nullish() }).nullish(),
  testCase: z
    .object({
      description: z.string().nullish(),
      assert: z.array(z.object({ type: z.string(), value: z.unknown().optional() })).nullish(),
    })
    .nullish(),
});

const fileSchema = z.object({
  results: z.object({ timestamp: z.iso.datetime({ offset: true }), results: z.array(rowSchema).min(1) }),
  config: z.object({ description: z.string().nullish() }).nullish(),
  metadata: z.object({ promptfooVersion: z.string().nullish() }).nullish(),
});

type Row = z.infer<typeof rowSchema>;

export function isPromptfoo(value: unknown): boolean {
  return isJsonObject(value) && isJsonObject(value.results) && Array.isArray(value.results.results);
}

/** Reads what `promptfoo eval -o FILE.json` wrote: a provider is a subject, a prompt a variant, a repeat a pass. */
export function readPromptfoo(value: unknown, file: string): Recording {
  const { results, config, metadata } = readAs(fileSchema, value, TOOL, { file });
  const rows = results.results.toSorted((a, b) => a.promptIdx - b.promptIdx || a.testIdx - b.testIdx);
  const [columnOf, itemOf] = [columnNames(rows), itemNames(rows)];
  const cells = rows.map((row): RecordedCell => {
    const expected = (row.testCase?.assert ?? []).map(({ type, value: wanted }) =>
      `${type} ${asText(wanted).replace(/^file:.*[\\/]/, 'file:')}`.trim(),
    );
    const pass = (row.repeatGroupId ? (row.repeatIndex ?? 0) : 0) + 1;
    return {
      ...columnOf(row),
      source: 'tests',
      item: itemOf(row),
      pass,
      input: { prompt: row.prompt.raw, expected },
      ...outcomeOf(row),
    };
  });
  return {
    tool: TOOL,
    version: metadata?.promptfooVersion ?? null,
    title: config?.description || 'promptfoo evaluation',
    at: new Date(results.timestamp).toISOString(),
    cells,
    averaged: distinct(cells.flatMap(({ output }) => output?.metrics.map(([name]) => name) ?? [])),
    warnings: [],
  };
}

function outcomeOf(row: Row): Pick<RecordedCell, 'output' | 'error'> {
  const { response, error, failureReason, success, score, namedScores, gradingResult } = row;
  if (failureReason === REQUEST_FAILED || !response || response.error)
    return { output: null, error: error ?? asText(response?.error) };
  const unjudged = gradingResult?.componentResults?.find((result) => result?.metadata?.graderError === true);
  if (unjudged) return { output: null, error: asText(unjudged.reason) };
  const named = Object.entries(namedScores ?? {}).flatMap(([name, value]): Metrics =>
    value === null ? [] : [[name === 'score' ? 'score (named)' : name, value]],
  );
  const content = asText(response.output);
  const truncated = response.finishReason === 'length';
  return {
    output: {
      content,
      parsed: content.trim(),
      truncated,
      score,
      passed: success,
      metrics: [['score', score], ...named],
    },
    error: null,
  };
}

/** A column is a provider with a prompt. Providers that differ only in their settings are numbered apart. */
function columnNames(rows: readonly Row[]): (row: Row) => Pick<RecordedCell, 'subject' | 'variant'> {
  const promptOf = ({ promptId, prompt }: Row): string => promptId ?? prompt.label ?? '';
  const prompts = distinct(rows.map(promptOf));
  const columns = new Map<number, { name: string; subject: string; variant: string }>();
  return (row) => {
    let column = columns.get(row.promptIdx);
    if (!column) {
      const name = publicName(row.provider.label || row.provider.id);
      const variant = prompts.length > 1 ? `prompt-${prompts.indexOf(promptOf(row)) + 1}` : ORIGINAL;
      const twins = [...columns.values()].filter(
        (other) => other.name === name && other.variant === variant,
      ).length;
      column = { name, subject: twins > 0 ? `${name} (${twins + 1})` : name, variant };
      columns.set(row.promptIdx, column);
    }
    return { subject: column.subject, variant: column.variant };
  };
}

/** A test goes by its description where that is unique, else by its number. */
function itemNames(rows: readonly Row[]): (row: Row) => string {
  const testOf = ({ repeatGroupId, testIdx }: Row): string => repeatGroupId ?? String(testIdx);
  const inOrder = rows.toSorted((a, b) => a.testIdx - b.testIdx);
  const tests = [...new Map(inOrder.map((row) => [testOf(row), row.testCase?.description ?? '']))];
  const uses = Map.groupBy(tests, ([, description]) => description);
  const isUsable = (description: string): boolean =>
    uses.get(description)?.length === 1 && !/^(test-\d+)?$/.test(description);
  const names = new Map(
    tests.map(([test, description], index) => [
      test,
      isUsable(description) ? description : `test-${index + 1}`,
    ]),
  );
  return (row) => names.get(testOf(row)) ?? '';
}
