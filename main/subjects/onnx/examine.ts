/** The ONNX part of the smoke test. It keeps to a few passes, as a large model takes long for each. */
import { messageOf } from '../../base/errors.ts';
import { hasErrors, type Finding } from '../../base/findings.ts';
import { at, distinct, sum } from '../../base/lists.ts';
import type { RowFields } from '../../base/rows.ts';
import type { GraphShape } from './binding.ts';
import { checkLength, checkSamples, checkTemplate } from './fit-checks.ts';
import type { Engine } from './measure.ts';
import type { Answer } from './messages.ts';
import { FAULTS, faultOf, type FaultCode } from './outcome.ts';
import type { Packed, Template } from './packing.ts';
import { decodeLogits, encodeRequest, type Sequence, type TokenRequest } from './raw.ts';
import { decodeScore } from './score.ts';
import type { OnnxSettings } from './settings.ts';
import type { Tokenizer } from './tokenizer.ts';
import { batchCandidates, workersWorthStarting, type OnnxTuning } from './tuning.ts';

const BATCH_TOLERANCE = 1e-5;
/** A larger batch must be clearly faster, so that noise in the timing does not choose it. */
const WORTHWHILE_GAIN = 1.2;
const COMPARED_INPUTS = 3;
/** Just past the usual lengths. A pass at 8,192 tokens can take a minute and many gigabytes. */
const LONGEST_TRIAL = 1032;

export interface Examined extends Engine {
  settings: OnnxSettings;
  tokenizer: Tokenizer;
  shape: GraphShape;
  modelBytes: number;
}

interface Verdict {
  findings: Finding[];
  tuning: OnnxTuning;
}

export async function examine(
  subject: Examined,
  rows: readonly RowFields[],
  tuning: OnnxTuning,
): Promise<Verdict> {
  const { settings, packer, tokenizer, shape } = subject;
  const templates = [packer.input, packer.toolOutput].filter((template) => template !== null);
  const findings = [
    ...templates.flatMap((template) => [...checkTemplate(template, tokenizer)]),
    ...checkLength(settings, shape.length, packer.input),
  ];
  let samples: Packed[];
  let vectors: Packed[];
  try {
    samples = await Promise.all(rows.map((row) => packer.pack(row)));
    vectors = await Promise.all(settings.vectors.map(({ row }) => packer.pack(row)));
  } catch (error) {
    return { findings: [...findings, faultFinding('tokenizer-failed', messageOf(error))], tuning };
  }
  findings.push(...checkSamples(samples, packer.input, tokenizer));
  const unfit = await checkGraph(subject, templates);
  findings.push(...unfit);
  if (hasErrors(unfit)) return { findings, tuning };
  findings.push(...(await checkVectors(subject, vectors)));
  const chosen = await checkAnswers(subject, samples, tuning);
  return { findings: [...findings, ...chosen.findings], tuning: chosen.tuning };
}

async function answersTo(
  { pool }: Engine,
  requests: readonly TokenRequest[],
  batch = 1,
): Promise<NonNullable<Answer>[]> {
  const answers = await pool.run({ requests: requests.map(encodeRequest), batch });
  return answers.map((answer) => answer ?? { failure: 'It was called off' });
}

function faultFinding(code: FaultCode, detail: string): Finding {
  return { code, level: 'error', ...FAULTS[code], detail };
}

/** Tries the extremes that the data may reach only late in a run: the highest id and the greatest length. */
async function checkGraph(subject: Examined, templates: readonly Template[]): Promise<Finding[]> {
  const { tokenizer, settings } = subject;
  async function failure(length: number, id: number): Promise<string | null> {
    const ids = new Uint32Array(length).fill(id);
    ids.set(tokenizer.start.slice(0, length - 1));
    const step: Sequence = { ids, secondText: length };
    const [answer] = await answersTo(subject, [
      { layout: settings.chain ? 'chain' : 'single', sequences: [step] },
    ]);
    return answer && 'failure' in answer ? answer.failure : null;
  }
  const longest = Math.min(LONGEST_TRIAL, Math.max(...templates.map(greatestLength)));
  const short = Math.min(longest, 8);
  const plain = tokenizer.separator[0] ?? 0;
  const detail = await failure(longest, tokenizer.size - 1);
  if (detail === null) return [];
  const always = await failure(short, plain);
  if (always !== null) return [faultFinding('inference-failed', always)];
  if ((await failure(short, tokenizer.size - 1)) !== null) {
    const message = `The tokenizer has ${tokenizer.size} tokens, and the graph does not take the last of them.`;
    return [
      {
        code: 'tokenizer-mismatch',
        level: 'error',
        message,
        remedy: FAULTS['tokenizer-failed'].remedy,
        detail,
      },
    ];
  }
  const message = `The graph does not take ${longest} tokens, and the rig allows inputs of that length.`;
  const remedy = "Set `max_tokens` to the model's length, and keep the budgets within it.";
  // Where the rig states no length, its rows may all be short enough. A longer one becomes an error cell.
  const stated = settings.max_tokens !== null || settings.input.every(({ budget }) => budget !== null);
  return [{ code: 'max-tokens-too-large', level: stated ? 'error' : 'warning', message, remedy, detail }];
}

function greatestLength({ parts, frame, length }: Template): number {
  return Math.max(1, Math.min(length, frame + sum(parts.map(({ budget }) => budget ?? length))));
}

async function checkVectors(subject: Examined, packed: readonly Packed[]): Promise<Finding[]> {
  const { settings } = subject;
  return (await answersTo(subject, packed)).flatMap((answer, index): Finding[] => {
    const fault = faultOf(answer, settings.score);
    if (fault) return [faultFinding(fault.code, fault.detail)];
    const { logits: expected, tolerance } = at(settings.vectors, index);
    const { logits = [] } = decodeScore(answer as Uint8Array, settings);
    if (logits.length === expected.length && largestGap(logits, expected) <= tolerance) return [];
    const found = logits.map((logit) => Number(logit.toPrecision(8)));
    return [
      {
        code: 'vector-mismatch',
        level: 'error',
        message: `Reference vector ${index + 1} gives the logits [${found.join(', ')}], not [${expected.join(', ')}].`,
        remedy:
          'The weights, the tokenizer or the packing differ from those that made it. Check the revision and `input`.',
      },
    ];
  });
}

function largestGap(left: readonly number[], right: readonly number[]): number {
  return Math.max(0, ...left.map((value, index) => Math.abs(value - at(right, index))));
}

interface Trial {
  answers: NonNullable<Answer>[];
  millisecondsEach: number;
}

async function timed(subject: Examined, requests: readonly TokenRequest[], batch: number): Promise<Trial> {
  const began = performance.now();
  const answers = await answersTo(subject, requests, batch);
  return { answers, millisecondsEach: (performance.now() - began) / requests.length };
}

/** Runs some samples alone and in a batch, and chooses the workers and the batch size from that. */
async function checkAnswers(
  subject: Examined,
  samples: readonly Packed[],
  start: OnnxTuning,
): Promise<Verdict> {
  const { settings, shape, modelBytes } = subject;
  if (samples.length === 0) return { findings: [], tuning: start };
  const sorted = samples.map(firstWindow).sort((left, right) => tokensOf(left) - tokensOf(right));
  const batchable = !settings.chain && shape.batch !== 1;
  const median = shape.length ?? tokensOf(at(sorted, sorted.length >> 1));
  const candidates =
    shape.batch === null ? batchCandidates(settings.provider, modelBytes, median) : [shape.batch];
  const sizes = batchable ? candidates : [];
  const requests = spread(sorted, Math.max(COMPARED_INPUTS, ...sizes));

  const single = await timed(subject, requests, 1);
  const fault = single.answers
    .map((answer) => faultOf(answer, settings.score))
    .find((found) => found !== null);
  if (fault) return { findings: [faultFinding(fault.code, fault.detail)], tuning: start };
  const findings = [...checkProbabilities(single.answers)];
  const tuning = { ...start, workers: workersWorthStarting(start, single.millisecondsEach) };
  let fastest = single.millisecondsEach;
  // Where no batch is worth timing, one is still compared: a graph that ignores its mask should be known.
  for (const batch of batchable ? distinct([...sizes, requests.length]) : []) {
    if (settings.provider !== 'cpu') await answersTo(subject, requests, batch);
    const batched = await timed(subject, requests, batch);
    const gap = scoreGap(single, batched, settings);
    if (!(gap <= BATCH_TOLERANCE))
      return { findings: [...findings, batchDependent(gap)], tuning: { ...tuning, batch: 1 } };
    if (sizes.includes(batch) && batched.millisecondsEach * WORTHWHILE_GAIN < fastest)
      [tuning.batch, fastest] = [batch, batched.millisecondsEach];
  }
  return { findings, tuning };
}

function firstWindow(request: TokenRequest): TokenRequest {
  return request.layout === 'windows' ? { ...request, sequences: request.sequences.slice(0, 1) } : request;
}

function tokensOf({ sequences }: TokenRequest): number {
  return sum(sequences.map(({ ids }) => ids.length));
}

/** Evenly from the first to the last, with repeats if there are too few. */
function spread<T>(items: readonly T[], wanted: number): T[] {
  return Array.from({ length: wanted }, (_, rank) =>
    at(items, Math.round((rank * (items.length - 1)) / (wanted - 1))),
  );
}

function scoreGap(single: Trial, batched: Trial, settings: OnnxSettings): number {
  const scores = ({ answers }: Trial): number[] =>
    answers.map((answer) =>
      faultOf(answer, settings.score) ? NaN : decodeScore(answer as Uint8Array, settings).score,
    );
  return largestGap(scores(single), scores(batched));
}

function batchDependent(gap: number): Finding {
  return {
    code: 'batch-dependent',
    level: 'warning',
    message: `Scores in a batch differ from single ones${Number.isNaN(gap) ? '' : ` by up to ${gap.toPrecision(2)}`}, so batch size 1 is locked.`,
    remedy: 'Nothing needs mending here. Expect other scores from programs that run this graph in batches.',
  };
}

function* checkProbabilities(answers: readonly NonNullable<Answer>[]): Generator<Finding> {
  const rows = answers.flatMap((answer) => decodeLogits(answer as Uint8Array));
  const sumsToOne = (values: number[]): boolean =>
    values.length > 1 && values.every((value) => value >= 0) && Math.abs(sum(values) - 1) < 1e-5;
  if (!rows.every(sumsToOne)) return;
  yield {
    code: 'output-is-probability',
    level: 'warning',
    message:
      "The graph's outputs sum to 1, so they seem to be probabilities, and the score treats them as logits.",
    remedy: 'Name the logits as `output`, or export the model without its last softmax.',
  };
}
