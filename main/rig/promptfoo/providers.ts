import { readText } from '../../base/cell-values.ts';
import type { RigPath } from '../../base/findings.ts';
import { isJsonObject, type Json, type JsonObject, member, reached } from '../../base/json.ts';
import { generationSchema } from '../../subjects/chat/generation.ts';
import { type Conversion, leaveOthers, NO_SUCH_THING } from './config.ts';

const RENAMED: Readonly<Record<string, string>> = {
  max_tokens: 'num_predict',
  max_completion_tokens: 'num_predict',
};
const OF_SERVER = ['apiBaseUrl', 'apiKeyEnvar'];

/** A rig's model; null for a provider that is neither Ollama nor a named OpenAI-compatible server. */
export function modelOf(
  provider: unknown,
  at: RigPath,
  conversion: Conversion,
): (JsonObject & { name: string }) | null {
  const { leave } = conversion;
  const given = described(provider as Json);
  const id = readText(given.id);
  const config = isJsonObject(given.config) ? given.config : {};
  const [, vendor, route, model = ''] =
    /^(ollama|openai):(?:(chat|completion):)?(?!embeddings?:)(.+)$/.exec(id) ?? [];
  const url = URL.parse(readText(config.apiBaseUrl));
  if (!vendor || (vendor === 'openai' && (!url || url.username || url.password))) {
    leave(at, [
      `"${id}" is neither Ollama nor an OpenAI-compatible server with a plain apiBaseUrl.`,
      `„${id}“ ist weder Ollama noch ein OpenAI-kompatibler Server mit einfacher apiBaseUrl.`,
    ]);
    return null;
  }
  if (route === 'completion' || (vendor === 'ollama' && !route))
    leave(at, [
      'It is asked as a chat, not for a bare completion.',
      'Gefragt wird als Chat, nicht als bloße Vervollständigung.',
    ]);
  leaveOthers(given, ['id', 'label', 'config'], at, conversion);
  const generation: JsonObject = {};
  for (const [key, value] of Object.entries(config)) {
    const [name, setting] =
      key === 'response_format'
        ? [
            'format',
            reached(value, ['json_schema', 'schema']) ??
              (member(value, 'type') === 'json_object' ? 'json' : null),
          ]
        : [RENAMED[key] ?? key, value];
    if (generationSchema.safeParse({ [name]: setting }).success) generation[name] = setting;
    else if (key === 'apiKey')
      leave(
        [...at, 'config', key],
        [
          'A rig holds no key. Name its variable with api_key_env.',
          'Ein Prüfstand enthält keinen Schlüssel. Nennen Sie seine Variable mit api_key_env.',
        ],
      );
    else if (vendor !== 'openai' || !OF_SERVER.includes(key)) leave([...at, 'config', key], NO_SUCH_THING);
  }
  if (vendor === 'ollama' && generation.temperature === undefined)
    leave(at, [
      'It had the server’s temperature. Rigbook sends 0 unless `generation` says otherwise.',
      'Es galt die Temperatur des Servers. Rigbook sendet 0, wenn `generation` nichts anderes sagt.',
    ]);
  const name = readText(given.label) || model;
  const server = {
    url: readText(config.apiBaseUrl),
    model,
    ...(config.apiKeyEnvar && { api_key_env: config.apiKeyEnvar }),
  };
  return {
    name,
    ...(vendor === 'openai' ? { openai: server } : name !== model && { model }),
    ...(Object.keys(generation).length > 0 && { generation }),
  };
}

/** It is an id, an object with one, or an object under one. */
function described(provider: Json): JsonObject {
  if (!isJsonObject(provider)) return { id: provider };
  const [id = '', inner] = Object.entries(provider)[0] ?? [];
  return 'id' in provider || !isJsonObject(inner) ? provider : { ...inner, id };
}
