/** Tests in a CSV file or a workbook. Columns that begin with two underscores are not variables. */
import { readText } from '../../base/cell-values.ts';
import type { JsonObject } from '../../base/json.ts';

const TYPES =
  `answer-relevance bleu classifier contains contains-all contains-any contains-html contains-json contains-sql
contains-xml context-faithfulness context-recall context-relevance conversation-relevance cost equals factuality
finish-reason g-eval gleu guardrails icontains icontains-all icontains-any is-html is-json is-refusal is-sql
is-valid-function-call is-valid-openai-function-call is-valid-openai-tools-call is-xml javascript latency levenshtein
llm-rubric meteor model-graded-closedqa model-graded-factuality moderation perplexity perplexity-score pi python regex
rouge-n ruby search-rubric similar starts-with tool-call-f1 trace-error-spans trace-span-count trace-span-duration
webhook word-count`.split(/\s/);
const ALIASES: Readonly<Record<string, string>> = {
  fn: 'javascript',
  eval: 'javascript',
  grade: 'llm-rubric',
};
/** promptfoo's default for any threshold in a table, which allows no edit at all. */
const LEVENSHTEIN = 0.75;

export function testOfRow(values: JsonObject): JsonObject {
  const cells = Object.entries(values).map(([name, value]) => [name.trim(), readText(value)] as const);
  const special = Object.fromEntries(
    cells
      .filter(([name, text]) => name.startsWith('__') && text !== '')
      .map(([name, text]) => [name.slice(2), text]),
  );
  const { prefix, suffix, threshold, ...others } = special;
  const named = (start: RegExp): [string, string][] =>
    Object.entries(others).filter(([name]) => start.test(name));
  const assert = named(/^expected/)
    .filter(([, text]) => text.trim() !== '')
    .map(([, text], index) => {
      const own = others[`config:__expected${index + 1}:threshold`];
      const limit = own ?? (index === 0 ? others['config:__expected:threshold'] : undefined);
      return { ...assertionIn(text.trim()), ...(limit && { threshold: limit }) };
    });
  return {
    ...Object.fromEntries(named(/^(?!expected|config:.*:threshold$|metadata:)/)),
    vars: Object.fromEntries(cells.filter(([name]) => !name.startsWith('__'))),
    assert,
    options: { ...(prefix && { prefix }), ...(suffix && { suffix }) },
    ...(threshold && { threshold: Number.parseFloat(threshold) || 0 }),
    ...(named(/^metadata:/).length > 0 && {
      metadata: Object.fromEntries(
        named(/^metadata:/).map(([name, text]) => [
          name.replace(/^metadata:|\[\]$/g, ''),
          name.endsWith('[]') ? text.split(/(?<!\\),/).map((part) => part.trim().replace('\\,', ',')) : text,
        ]),
      ),
    }),
  };
}

/** A cell holds "type(threshold): value", or the answer itself. */
function assertionIn(text: string): JsonObject {
  if (/^file:\/\/.*\.[cm]?[jt]s(:\w+)?$/.test(text)) return { type: 'javascript', value: text };
  if (/^file:\/\/.*\.py(:\w+)?$/.test(text)) return { type: 'python', value: text };
  const [, not = '', word = '', limit, value] =
    /^(not-)?([a-z1-]+)(?:\((\d+(?:\.\d+)?)\))?(?::([^]*))?$/.exec(text) ?? [];
  const type = value !== undefined && Object.hasOwn(ALIASES, word) ? (ALIASES[word] ?? word) : word;
  if (!TYPES.includes(type)) return { type: 'equals', value: text };
  return {
    type: not + type,
    ...(value !== undefined && { value: value.trim() }),
    ...(type === 'levenshtein' && { threshold: limit ?? LEVENSHTEIN }),
  };
}
