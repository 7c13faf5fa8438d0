import { digestOf, digestOfJson } from '../../base/hash.ts';
import type { JsonObject } from '../../base/json.ts';
import type { SubjectIdentity } from '../../base/rig.ts';
import { fullOllamaName } from '../../base/ollama-name.ts';
import { numberIn, objectIn, objectsIn, textIn, withoutEmpty } from '../chat/fields.ts';

/** What `/api/tags` and `/api/show` say of one model. Either is empty where the server gives none. */
export interface ModelCard {
  name: string;
  tag: JsonObject;
  shown: JsonObject;
}

export function listedName(entry: JsonObject): string {
  return textIn(entry.name) || textIn(entry.model);
}

/** A model's entry in `/api/tags` or `/api/ps`, which leave out the default registry and namespace. */
export function entryNamed(entries: readonly JsonObject[], name: string): JsonObject | undefined {
  const short = (full: string): string =>
    fullOllamaName(full).replace(/^(registry\.ollama\.ai\/)?(library\/)?/, '');
  return entries.find((entry) => short(listedName(entry)) === short(name));
}

export function hasCloudTag(name: string): boolean {
  return /:([^/]*-)?cloud$/i.test(name);
}

export function isRemote({ name, tag, shown }: ModelCard): boolean {
  return Boolean(tag.remote_host || shown.remote_host) || hasCloudTag(name);
}

export function trainedContext({ shown }: ModelCard): number | null {
  const info = objectIn(shown.model_info);
  return numberIn(info[`${textIn(info['general.architecture'])}.context_length`]);
}

/** Null where the server does not list them. */
export function capabilitiesOf({ shown }: ModelCard): string[] | null {
  return Array.isArray(shown.capabilities) ? shown.capabilities.map(textIn) : null;
}

/** The hashes of the files behind a Modelfile's `FROM` or `ADAPTER` lines, without the server's paths. */
export function blobHashes(shown: JsonObject, instruction: 'FROM' | 'ADAPTER'): string[] {
  const lines = new RegExp(`^${instruction} .*sha256[-:]([0-9a-f]{64})"?\\s*$`, 'gm');
  return [...textIn(shown.modelfile).matchAll(lines)].flatMap((match) => match.slice(1));
}

export function identityOf(card: ModelCard, version: string | null): SubjectIdentity {
  const pinned = pinnedParts(card);
  const unpinned = ['weights', 'template', 'parameters'].filter((part) => !(part in pinned));
  return { pinned, runtime: { name: 'Ollama', version }, details: detailsOf(card), unpinned };
}

export function pinnedParts(card: ModelCard): Record<string, string> {
  const { tag, shown } = card;
  const [weights = '', ...projectors] = isRemote(card) ? [] : blobHashes(shown, 'FROM');
  const adapters = blobHashes(shown, 'ADAPTER');
  const parser = ['PARSER', 'RENDERER'].map((word) => instructionValue(shown, word));
  // Ollama leaves out what is empty, so beside a Modelfile an absent field means "none".
  const isKnown = (field: string): boolean => Boolean(shown.modelfile) || field in shown;
  return withoutEmpty({
    weights,
    // It differs between servers for the same imported weights, so it only stands in for their hash.
    manifest: weights ? '' : textIn(tag.digest),
    projector: projectors.length > 0 ? digestOfJson(projectors) : '',
    adapter: adapters.length > 0 ? digestOfJson(adapters) : '',
    template: isKnown('template') ? digestOf(textIn(shown.template)) : '',
    parameters: isKnown('parameters') ? digestOfJson(parameterLines(shown)) : '',
    system: shown.system ? digestOf(textIn(shown.system)) : '',
    messages: objectsIn(shown.messages).length > 0 ? digestOfJson(shown.messages) : '',
    parser: parser.some(Boolean) ? digestOfJson(parser) : '',
  });
}

function instructionValue(shown: JsonObject, word: string): string {
  const inModelfile = new RegExp(`^${word} (\\S+)\\s*$`, 'm').exec(textIn(shown.modelfile))?.[1];
  return textIn(shown[word.toLowerCase()]) || (inModelfile ?? '');
}

/** Sorted, as the server prints them from a map, in an order that changes from call to call. */
function parameterLines(shown: JsonObject): string[] {
  const lines = textIn(shown.parameters).split('\n');
  return lines
    .map((line) => line.trim().replace(/\s+/, ' '))
    .filter(Boolean)
    .sort();
}

function detailsOf(card: ModelCard): Record<string, string> {
  const details = { ...objectIn(card.tag.details), ...objectIn(card.shown.details) };
  return withoutEmpty({
    family: textIn(details.family),
    size: textIn(details.parameter_size),
    quantization: textIn(details.quantization_level),
    context: String(trainedContext(card) ?? ''),
    capabilities: capabilitiesOf(card)?.toSorted().join(', ') ?? '',
    parameters: parameterLines(card.shown).join('; '),
    parser: instructionValue(card.shown, 'PARSER'),
  });
}
