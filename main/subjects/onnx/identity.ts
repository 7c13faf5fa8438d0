import { digestOfJson } from '../../base/hash.ts';
import type { SubjectIdentity } from '../../base/rig.ts';
import { onnxRuntimeVersion } from '../../machine/fingerprint.ts';
import type { Model } from './model.ts';
import type { OnnxSettings } from './settings.ts';
import type { Tokenizer } from './tokenizer.ts';

/** Transformers writes 1e30 for a tokenizer without a limit. */
const LONGEST_REAL_LIMIT = 1_000_000;
/** These count positions from after the padding id, so two of their position embeddings hold no token. */
const OFFSET_POSITIONS = /roberta|camembert|mpnet|longformer/;

/** The length that the model's own configuration states, if any. */
export function statedLength({
  config,
  tokenizerConfig,
}: Pick<Model, 'config' | 'tokenizerConfig'>): number | null {
  const { max_position_embeddings: positions, model_type: family } = config;
  const unusable = typeof family === 'string' && OFFSET_POSITIONS.test(family) ? 2 : 0;
  const limits = [
    tokenizerConfig.model_max_length,
    typeof positions === 'number' ? positions - unusable : null,
  ]
    .filter((limit) => typeof limit === 'number')
    .filter((limit) => Number.isInteger(limit) && limit > 0 && limit <= LONGEST_REAL_LIMIT);
  return limits.length > 0 ? Math.min(...limits) : null;
}

export function identify(
  model: Model,
  tokenizer: Tokenizer,
  { provider }: OnnxSettings,
  labels: Record<string, number> | null,
): SubjectIdentity {
  const { start, separator, padding } = tokenizer;
  const length = statedLength(model);
  const weights = [...model.weights].map(([name, { digest }]) => [name, digest]);
  const { model_type: family } = model.config;
  return {
    pinned: {
      graph: model.graph.digest,
      ...(weights.length > 0 && { weights: digestOfJson(weights) }),
      tokenizer: model.tokenizer.digest,
      // Only what is taken from the configuration files, so that an edit of anything else refuses no resume.
      configuration: digestOfJson({ start, separator, padding, length, ...(labels && { labels }) }),
    },
    runtime: { name: 'ONNX Runtime', version: onnxRuntimeVersion() },
    details: {
      ...model.origin,
      file: model.graphName,
      bytes: String(model.bytes),
      provider,
      ...(typeof family === 'string' && { family }),
      ...(length !== null && { tokens: String(length) }),
    },
    unpinned: [],
  };
}
