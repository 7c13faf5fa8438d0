/** A record holds neither a model's graph nor its config.json, so these go by the traces that each leaves. */
import type { Subject } from '../../base/rig.ts';
import type { ScoreOutput } from '../../base/rows.ts';
import type { Wording } from '../../document/locale.ts';
import { decodeRequest } from '../../subjects/onnx/raw.ts';
import type { OnnxSettings } from '../../subjects/onnx/settings.ts';
import type { Misbuilt, StoredEvidence } from '../history.ts';

/** Families whose models or tokenizers have no second token type. */
const WITHOUT_TYPES =
  /distilbert|deberta|modernbert|roberta|camembert|mpnet|longformer|bart|t5|gpt|llama|qwen|gemma|mistral|phi/;
/** A softmax head is trained to logits that add up to about 0. A multi-label head puts all far below where no label applies. */
const NO_LABEL = { logit: -2, share: 0.02, sampled: 500 };

const MISTAKES: { code: string; shows: typeof lackedTypes; reason: Wording }[] = [
  {
    code: 'token-types',
    shows: lackedTypes,
    reason: [
      'It gave both texts of a pair the token type 0. A model that takes token types was trained with 1 for the second.',
      'Sie hat beiden Texten eines Paars den Token-Typ 0 gegeben. Ein Modell, das Token-Typen liest, wurde mit 1 für den zweiten trainiert.',
    ],
  },
  {
    code: 'multi-label',
    shows: looksMultiLabel,
    reason: [
      'It took a softmax over logits that look like those of a multi-label model, where each label has its own sigmoid.',
      'Sie hat einen Softmax über Logits gebildet, die wie die eines Multi-Label-Modells aussehen, bei dem jedes Label sein eigenes Sigmoid hat.',
    ],
  },
];

interface ModelTraces {
  /** Its `model_type`, where it has a config.json. */
  family: string | undefined;
  request: Uint8Array | null;
  outputs(): Iterable<ScoreOutput>;
}

function lackedTypes({ input }: OnnxSettings, { family, request }: ModelTraces): boolean {
  if (input.length !== 2 || input.some(({ token_type }) => token_type === 1)) return false;
  if (family !== undefined) return !WITHOUT_TYPES.test(family);
  // RoBERTa and its kin begin with token 0 and end with token 2.
  const ids = request && decodeRequest(request).sequences[0]?.ids;
  return !(ids?.[0] === 0 && ids.at(-1) === 2);
}

function looksMultiLabel({ score }: OnnxSettings, traces: ModelTraces): boolean {
  if (!('positive' in score)) return false;
  const rows = Iterator.from(traces.outputs()).take(NO_LABEL.sampled).toArray();
  const unlabelled = rows.filter(({ logits }) => logits?.every((logit) => logit < NO_LABEL.logit));
  return unlabelled.length > NO_LABEL.share * rows.length;
}

/** `outputsOf` gives a model's scores, and `hit` the run's subjects whose figures rest on them. */
export function misbuiltOnnx(
  parties: readonly Subject[],
  evidence: StoredEvidence,
  outputsOf: (name: string) => Iterable<ScoreOutput>,
  hit: (name: string) => string[],
): Misbuilt[] {
  return MISTAKES.map(({ code, shows, reason }) => {
    const models = parties.filter(({ name, driver, settings }) => {
      // A trained model is read as it was trained.
      if (driver !== 'onnx' || (settings as OnnxSettings).trained) return false;
      return shows(settings as OnnxSettings, {
        family: evidence.identityOf(name)?.details.family,
        request: evidence.requestOf(name),
        outputs: () => outputsOf(name),
      });
    });
    return { code, subjects: [...new Set(models.flatMap(({ name }) => hit(name)))], reason };
  });
}
