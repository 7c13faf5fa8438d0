/**
 * From version 1.0 on, Python's `tokenizers` saves format 2.0, which the Node binding does not read. This
 * writes the same tokenizer in format 1.0, and throws for what has no exact form there.
 */
import { isJsonObject, type Json, type JsonObject } from '../../base/json.ts';

const SPLIT_DEFAULTS = { behavior: 'Isolated', invert: false };
const TO_BYTES = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false, use_regex: false };
/** Anchors, `\h` and flags other than `i` mean other things to Oniguruma than to fancy-regex. */
const DIALECT = /(?<![\\[])[$^]|\\[hH]|\(\?[a-hj-z]/;

export function inFirstFormat(text: string): string {
  if (!/"version"\s*:\s*"2\.0"/.test(text)) return text;
  const { piece_normalizer, role_to_token, ...file } = JSON.parse(text) as JsonObject;
  const { byte_level, ...model } = objectOf(file.model);
  const addedTokens = objectsOf(file.added_tokens);
  if (addedTokens.some(({ control }) => control)) throw unsupported('control tokens');
  const preTokenizer = component(file.pre_tokenizer ?? null);
  const pretokenizers = [
    ...pieceSteps(piece_normalizer ?? null, preTokenizer),
    ...(preTokenizer === null ? [] : [preTokenizer]),
    ...(byte_level ? [TO_BYTES] : []),
  ];
  return JSON.stringify({
    ...file,
    version: '1.0',
    truncation: null,
    padding: null,
    added_tokens: addedTokens.map(({ control, ...token }) => token),
    normalizer: component(file.normalizer ?? null),
    pre_tokenizer: { type: 'Sequence', pretokenizers },
    post_processor: file.post_processor ? template(objectOf(file.post_processor)) : null,
    decoder: component(file.decoder ?? null),
    model,
  });
}

/** A normalizer, pre-tokenizer or decoder. They differ only in their patterns and in written-out defaults. */
function component(value: Json): Json {
  if (Array.isArray(value)) return value.map(component);
  if (!isJsonObject(value)) return value;
  if (isJsonObject(value.Regex)) {
    const { pattern, syntax } = value.Regex;
    if (typeof pattern === 'string' && (syntax === 'oniguruma' || !DIALECT.test(pattern)))
      return { Regex: pattern };
    throw unsupported(`the pattern ${JSON.stringify(pattern)}`);
  }
  const members = Object.fromEntries(Object.entries(value).map(([key, member]) => [key, component(member)]));
  return value.type === 'Split' ? { ...SPLIT_DEFAULTS, ...members } : members;
}

/** Format 1.0 does a piece normalizer's work in pre-tokenizers. */
function pieceSteps(normalizer: Json, preTokenizer: Json): Json[] {
  if (normalizer === null) return [];
  const {
    type,
    replacement = '▁',
    prepend = 'always',
    whitespace_match = 'only_space',
  } = objectOf(normalizer);
  const metaspace = { type: 'Metaspace', replacement, prepend_scheme: prepend, split: false };
  if (type === 'PrefixSpace') return [{ ...metaspace, replacement: ' ' }];
  if (type === 'Metaspace' && whitespace_match === 'only_space') return [metaspace];
  const splitsAnyway = prepend === 'always' && beginsWordsAt(replacement, preTokenizer);
  if (type === 'Metaspace' && whitespace_match === 'any_unicode' && splitsAnyway)
    return [{ type: 'WhitespaceSplit' }, metaspace];
  throw unsupported(`the piece normalizer ${JSON.stringify(normalizer)}`);
}

function beginsWordsAt(mark: Json, preTokenizer: Json | undefined): boolean {
  if (!isJsonObject(preTokenizer)) return false;
  const { type, behavior, invert, pattern, pretokenizers } = preTokenizer;
  if (type === 'Sequence') return beginsWordsAt(mark, objectsOf(pretokenizers)[0]);
  return type === 'Split' && behavior === 'MergedWithNext' && !invert && objectOf(pattern).String === mark;
}

function template({ type, single, pair }: JsonObject): Json {
  if (type !== 'TemplateProcessing') throw unsupported(`the post-processor ${JSON.stringify(type)}`);
  const specialTokens: JsonObject = {};
  const piecesOf = (written: Json | undefined): Json[] =>
    objectsOf(written).map(({ ids, seq = null, type_id = 0 }): Json => {
      if (!Array.isArray(ids)) return { Sequence: { id: seq, type_id } };
      const id = `special${Object.keys(specialTokens).length}`;
      specialTokens[id] = { id, ids, tokens: ids.map(() => id) };
      return { SpecialToken: { id, type_id } };
    });
  const [one, two] = [piecesOf(single), piecesOf(pair)];
  const both = two.length > 0 ? two : [...one, { Sequence: { id: 'B', type_id: 1 } }];
  return { type, single: one, pair: both, special_tokens: specialTokens };
}

function objectOf(value: Json | undefined): JsonObject {
  if (isJsonObject(value)) return value;
  throw new Error('A part of it is not an object');
}

function objectsOf(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.map(objectOf) : [];
}

function unsupported(what: string): Error {
  return new Error(`It is in format 2.0 and uses ${what}, which Rigbook cannot reproduce exactly`);
}
