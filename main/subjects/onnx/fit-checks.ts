/** The smoke checks that need no inference: does the rig's packing fit this tokenizer and this length? */
import type { Finding } from '../../base/findings.ts';
import { count, sum } from '../../base/lists.ts';
import type { Packed, Template } from './packing.ts';
import type { OnnxSettings } from './settings.ts';
import type { Tokenizer } from './tokenizer.ts';

const SUSPICIOUS_UNKNOWN_SHARE = 0.3;

export function* checkTemplate({ parts, frame, length }: Template, tokenizer: Tokenizer): Generator<Finding> {
  for (const { marker, markerIds } of parts) {
    if (marker === null || (markerIds.length === 1 && markerIds[0] !== tokenizer.unknown)) continue;
    yield {
      code: 'marker-not-single-token',
      level: 'error',
      message: `The marker ${marker} is not a single token of this tokenizer.`,
      remedy: 'Spell it as the model was trained on it, and use the tokenizer.json to which it was added.',
    };
  }
  if (parts.slice(1).some(({ marker }, before) => marker === null && parts[before]?.closing.length === 0)) {
    yield {
      code: 'no-separator',
      level: 'warning',
      message: 'The tokenizer has no separator token, so the fields run into each other.',
      remedy:
        'If the model was trained with one, name it as `sep_token`, and the start token as `cls_token`, in tokenizer_config.json.',
    };
  }
  const needed = frame + sum(parts.map(({ budget }) => budget ?? 1));
  if (needed > length) {
    yield {
      code: 'budgets-too-large',
      level: 'error',
      message: `The budgets, markers and separators need ${needed} tokens, and an input holds ${length}.`,
      remedy: 'Lower the budgets, or raise `max_tokens` if the model takes more.',
    };
  }
}

export function* checkLength(
  { max_tokens, windows }: OnnxSettings,
  fixedLength: number | null,
  input: Template,
): Generator<Finding> {
  if (max_tokens !== null && fixedLength !== null && max_tokens > fixedLength) {
    yield {
      code: 'max-tokens-too-large',
      level: 'error',
      message: `\`max_tokens\` is ${max_tokens}, and the graph is fixed at ${fixedLength} tokens.`,
      remedy: `Set \`max_tokens: ${fixedLength}\`.`,
    };
  }
  if (!windows) return;
  const room = input.length - input.frame - sum(input.parts.map(({ budget }) => budget ?? 0));
  const size =
    input.parts.find(({ field }) => field === windows.field)?.budget ??
    Math.floor(room / count(input.parts, ({ budget }) => budget === null));
  if (windows.overlap >= size) {
    yield {
      code: 'overlap-too-large',
      level: 'error',
      message: `Windows overlap by ${windows.overlap} tokens, and one may hold only ${size} of the field ${windows.field}.`,
      remedy: 'Lower `windows.overlap`.',
    };
  }
}

export function* checkSamples(
  samples: readonly Packed[],
  input: Template,
  tokenizer: Tokenizer,
): Generator<Finding> {
  for (const { field, budget } of input.parts) {
    const cut = count(samples, ({ facts }) => {
      const [kept, total] = facts.tokens[field] ?? [0, 0];
      return kept < total;
    });
    if (budget !== null || cut === 0) continue;
    yield {
      code: 'input-cut',
      level: 'warning',
      message: `In ${cut} of ${samples.length} sampled rows, the field ${field} is cut to fit ${input.length} tokens.`,
      remedy:
        'Each cell records the cut. Give the field a `budget` to state it, or use `windows` to read all of it.',
    };
  }
  yield* checkUnknown(samples, tokenizer);
}

export function* checkUnknown(samples: readonly Packed[], tokenizer: Tokenizer): Generator<Finding> {
  const sequences = samples.flatMap((sample) => sample.sequences);
  const unknown = sum(sequences.map(({ ids }) => count(ids, (id) => id === tokenizer.unknown)));
  const share = unknown / sum(sequences.map(({ ids }) => ids.length));
  if (share > SUSPICIOUS_UNKNOWN_SHARE) {
    yield {
      code: 'unknown-tokens',
      level: 'warning',
      message: `The tokenizer knows no token for ${Math.round(share * 100)}% of the sampled input.`,
      remedy: "Check that it is the model's own tokenizer, and that the model was made for this language.",
    };
  }
}
