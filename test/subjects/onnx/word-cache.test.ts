import { join } from 'node:path';
import * as fc from 'fast-check';
import { Tokenizer } from 'tokenizers';
import { expect, it } from 'vitest';
import { loadTokenizer } from '../../../main/subjects/onnx/tokenizer.ts';
import { tokenizesWordByWord } from '../../../main/subjects/onnx/word-cache.ts';
import { TOKENIZER, writeModel } from '../../support/onnx.ts';

const UNCASED = {
  type: 'BertNormalizer',
  clean_text: true,
  handle_chinese_chars: true,
  strip_accents: null,
  lowercase: true,
};
const PIECES = [
  ...[' ', ' ', '\n', '\r\n', '\t', '\u00a0', '\u200b', '\u0000', '\u0301', '\ud83d', '\ufffd'],
  ...['a', 'B', 'attack', '_', '"', '#', 'É', 'İ', 'Σ', '日', '한', '👍', '[SEP]', '[SEP', 'x'.repeat(60)],
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 24 }).map((pieces) => pieces.join(''));

function withAdded(more) {
  const [first] = TOKENIZER.added_tokens;
  const added = { ...first, id: Object.keys(TOKENIZER.model.vocab).length, content: 'a_', ...more };
  return { added_tokens: [...TOKENIZER.added_tokens, added] };
}

function load(file) {
  return loadTokenizer(join(writeModel(undefined, { 'tokenizer.json': file }), 'tokenizer.json'), {});
}

it.each([
  ['no normalizer', true, {}],
  ["BERT's normalizer", true, { normalizer: UNCASED }],
  ['an added word', true, { normalizer: UNCASED, ...withAdded({ normalized: true, single_word: true }) }],
  ['an added token with a space', false, withAdded({ content: 'a a' })],
  ['an added token that swallows spaces', false, withAdded({ content: 'B', lstrip: true })],
  ['another normalizer', false, { normalizer: { type: 'Replace', pattern: { String: ' ' }, content: '_' } }],
  ['no splitting', false, { pre_tokenizer: null }],
])('with %s, ids and offsets are those of the whole text', async (_, byWord, changes) => {
  const file = { ...TOKENIZER, ...changes };
  expect(tokenizesWordByWord(JSON.stringify(file))).toBe(byWord);
  const [ours, native] = [await load(file), Tokenizer.fromString(JSON.stringify(file))];
  async function compare(one) {
    const [plain, located] = await Promise.all([ours.encode(one), ours.encode(one, true)]);
    const whole = await native.encode(one, null, { addSpecialTokens: false });
    expect([[...plain.ids], [...located.ids], [...located.offsets]]).toEqual([
      whole.getIds(),
      whole.getIds(),
      whole.getOffsets().flat(),
    ]);
  }
  await fc.assert(
    fc.asyncProperty(fc.array(text, { maxLength: 4 }), async (texts) => {
      await Promise.all(texts.map(compare));
    }),
  );
});

it('a word that cannot be tokenized fails only the texts that hold it', async () => {
  const ours = await load({ ...TOKENIZER, model: { ...TOKENIZER.model, unk_token: '[ABSENT]' } });
  const results = await Promise.allSettled([ours.encode('attack 日'), ours.encode('attack')]);
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
  expect([...results[1].value.ids]).toEqual([TOKENIZER.model.vocab.attack]);
});

it('words that share a hash keep their own tokens', async () => {
  // 131 × 98 + 97 = 131 × 97 + 228
  const texts = ['ba', 'a\u00e4', 'ba a\u00e4 ba'];
  const [ours, native] = [await load(TOKENIZER), Tokenizer.fromString(JSON.stringify(TOKENIZER))];
  for (const one of texts) {
    const whole = await native.encode(one, null, { addSpecialTokens: false });
    expect([...(await ours.encode(one)).ids]).toEqual(whole.getIds());
  }
});
