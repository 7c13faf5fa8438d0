import { readText } from '../../base/cell-values.ts';
import type { RigPath } from '../../base/findings.ts';
import { canonicalJson, isJsonObject, type Json, type JsonObject, member, reached } from '../../base/json.ts';
import { generationSchema, resolveGeneration, settingsText } from '../../subjects/chat/generation.ts';
import { CannotCarry, carried, type Config, type Conversion, leaveOthers, NO_SUCH_THING } from './config.ts';
import { contentOf, isReference, isStructured } from './references.ts';

export type Model = JsonObject & { name: string };

/** What promptfoo asks of an OpenAI-compatible server where nothing is set. */
const OPENAI_TOKENS = 1024;
/** The settings that promptfoo passes on. It ignores any other, unless it stands under `passthrough`. */
const SENT = {
  ollama:
    /^(num_\w+|top_[kp]|seed|main_gpu|use_mmap|typical_p|repeat_\w+|temperature|(presence|frequency)_penalty|stop|think)$/,
  openai:
    /^(max_(completion_)?tokens|top_p|seed|temperature|(presence|frequency)_penalty|stop|response_format)$/,
};

export interface Providers {
  models: Model[];
  /** promptfoo parses the reply of a provider with a JSON Schema, before its assertions see it. */
  parsesReplies: boolean;
}

export function providersOf(config: Config, conversion: Conversion): Providers {
  const given = (['providers', 'targets'] as const).flatMap((key) =>
    config[key].flatMap((entry, index) =>
      carried([key, index], 'provider', conversion, () =>
        [isReference(entry) && isStructured(entry) ? contentOf(entry, conversion.folder) : entry].flat(),
      ).map((provider) => ({ provider, at: [key, index] })),
    ),
  );
  const seen = new Set<string>();
  const kept = given.flatMap(({ provider, at }) =>
    carried(at, 'provider', conversion, () => {
      const model = modelOf(provider, at, conversion);
      const identity = canonicalJson([model.openai ?? model.model ?? model.name, model.generation ?? null]);
      if (seen.has(identity))
        throw new CannotCarry(
          'In all that is carried over it equals an earlier provider.',
          'In allem, was übernommen wird, gleicht er einem früheren Provider.',
        );
      seen.add(identity);
      return [{ provider, at, model }];
    }),
  );
  const deciding = kept.length > 0 ? kept : given;
  const parsing = deciding.filter(({ provider }) => {
    const { id, config: settings } = described(provider);
    return (
      readText(id).startsWith('openai:') && reached(settings, ['response_format', 'type']) === 'json_schema'
    );
  });
  const parsesReplies = parsing.length > 0 && parsing.length === deciding.length;
  for (const { at } of parsesReplies ? [] : parsing)
    conversion.leave(at, 'changed', [
      'Scripts get its replies as text, like those of the other models, and no longer as parsed JSON.',
      'Skripte bekommen seine Antworten als Text, wie die der anderen Modelle, und nicht mehr als gelesenes JSON.',
    ]);
  return { models: kept.map(({ model }) => model), parsesReplies };
}

/** A rig's model, for a provider that is Ollama or a named OpenAI-compatible server. */
export function modelOf(provider: Json, at: RigPath, conversion: Conversion): Model {
  const given = described(provider);
  const config = isJsonObject(given.config) ? given.config : {};
  // An address may hold a key.
  const id = readText(given.id).replace(/(?<=^(?:https?|wss?):\/\/).*/s, '…');
  const [, vendor, route, model = ''] =
    /^(ollama|openai):(?:(chat|completion|responses):)?(?!embeddings?:)([^{]+)$/.exec(id) ?? [];
  const url = readText(config.apiBaseUrl);
  if (!(
    vendor === 'ollama' ||
    (vendor === 'openai' && /^https?:\/\/[^@?{]+$/.test(url) && URL.canParse(url))
  ))
    throw new CannotCarry(
      `"${id}" is neither Ollama nor an OpenAI-compatible server with a plain apiBaseUrl.`,
      `„${id}“ ist weder Ollama noch ein OpenAI-kompatibler Server mit einfacher apiBaseUrl.`,
    );
  if ((route ?? (vendor === 'ollama' ? 'completion' : 'chat')) !== 'chat')
    conversion.leave(at, 'changed', [
      'It is asked as a chat, not for a bare completion.',
      'Gefragt wird als Chat, nicht als bloße Vervollständigung.',
    ]);
  leaveOthers(given, ['id', 'label', 'config'], at, conversion);
  const generation = generationOf(vendor, config, at, conversion);
  const name = readText(given.label) || model;
  const server = { url, model, ...(config.apiKeyEnvar && { api_key_env: config.apiKeyEnvar }) };
  return { name, ...(vendor === 'openai' ? { openai: server } : name !== model && { model }), generation };
}

function generationOf(
  vendor: keyof typeof SENT,
  config: JsonObject,
  at: RigPath,
  { leave }: Conversion,
): JsonObject {
  const { passthrough, ...own } = config;
  const generation: JsonObject = {};
  const take = (key: string, value: Json, place: RigPath): void => {
    const [name, setting] = inOurWords(key, value);
    if (generationSchema.safeParse({ [name]: setting }).success) generation[name] = setting;
    else if (name !== 'num_predict' || Number(setting) >= 0) leave(place, 'setting', NO_SUCH_THING);
  };
  for (const [key, value] of Object.entries(own)) {
    const place = [...at, 'config', key];
    if (SENT[vendor].test(key)) take(key, value, place);
    else if (key === 'apiKey')
      leave(place, 'setting', [
        'A rig holds no key. Name its variable with api_key_env.',
        'Ein Prüfstand enthält keinen Schlüssel. Nennen Sie seine Variable mit api_key_env.',
      ]);
    else if (inOurWords(key, value)[0] in generationSchema.shape)
      leave(place, 'setting', [
        'promptfoo 0.120 does not send it to this kind of server, so the rig does not either.',
        'promptfoo 0.120 sendet es nicht an diese Art von Server, also auch der Prüfstand nicht.',
      ]);
    else if (vendor !== 'openai' || !['apiBaseUrl', 'apiKeyEnvar'].includes(key))
      leave(place, 'setting', NO_SUCH_THING);
  }
  for (const [key, value] of Object.entries(isJsonObject(passthrough) ? passthrough : {}))
    take(key, value, [...at, 'config', 'passthrough', key]);
  const isLimited = 'num_predict' in generation || vendor === 'openai';
  generation.num_predict ??=
    vendor === 'openai' ? OPENAI_TOKENS : (generation.num_ctx ?? resolveGeneration().num_ctx);
  const limit = readText(generation.num_predict);
  leave(at, 'changed', [
    `${isLimited ? '' : 'It had no token limit, and a rig needs one. '}A reply that is cut off at ${limit} tokens (num_predict) is not passed, where promptfoo would grade it.`,
    `${isLimited ? '' : 'Er hatte keine Token-Grenze; ein Prüfstand braucht eine. '}Eine Antwort, die bei ${limit} Token (num_predict) abbricht, besteht nicht; promptfoo würde sie bewerten.`,
  ]);
  const alike = vendor === 'openai' ? ['temperature', 'num_ctx'] : [];
  const fixed = Object.entries(resolveGeneration(generationSchema.parse(generation))).filter(
    ([name]) => !(name in generation) && !alike.includes(name),
  );
  const settings = settingsText(Object.fromEntries(fixed));
  if (fixed.length > 0)
    leave(at, 'changed', [
      `It left these to the server, and Rigbook fixes them unless \`generation\` says otherwise: ${settings}.`,
      `Dies blieb dem Server überlassen; Rigbook legt es fest, wenn \`generation\` nichts anderes sagt: ${settings}.`,
    ]);
  return generation;
}

function inOurWords(key: string, value: Json): [string, Json] {
  if (/^max_(completion_)?tokens$/.test(key)) return ['num_predict', value];
  if (key === 'stop') return [key, [value].flat()];
  if (key !== 'response_format') return [key, value];
  const schema = reached(value, ['json_schema', 'schema']);
  return ['format', schema ?? (member(value, 'type') === 'json_object' ? 'json' : null)];
}

/** It is an id, an object with one, or an object under one. */
function described(provider: Json): JsonObject {
  if (!isJsonObject(provider)) return { id: provider };
  const [id = '', inner] = Object.entries(provider)[0] ?? [];
  return 'id' in provider || !isJsonObject(inner) ? provider : { ...inner, id };
}
