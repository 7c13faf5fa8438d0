import { expect, it } from 'vitest';
import { openOnnx, spell, TOKENIZER, writeModel } from '../../support/onnx.ts';

const single = [{ ids: [1] }, { seq: 'A' }, { ids: [2, 2] }];
const split = (pattern) => ({ type: 'Split', pattern: { Regex: { pattern, syntax: 'fancy_regex' } } });

/** As Python's tokenizers 1.0 saves it. */
function open(changes = {}) {
  const tokenizer = {
    ...TOKENIZER,
    version: '2.0',
    added_tokens: TOKENIZER.added_tokens.map((token) => ({ ...token, control: false })),
    piece_normalizer: null,
    role_to_token: null,
    pre_tokenizer: split('[^a-z]'),
    post_processor: { type: 'TemplateProcessing', single, pair: [...single, { seq: 'B' }] },
    ...changes,
  };
  return openOnnx({ model: writeModel(undefined, { 'tokenizer.json': tokenizer }) });
}

it('reads a tokenizer.json of format 2.0', async () => {
  const [{ ids }] = await (await open()).measure([{ text: 'b1attack' }]);
  expect(spell(ids[0])).toBe('[CLS] b 1 attack [SEP] [SEP]');
});

it.each([
  { pre_tokenizer: split('^a') },
  { piece_normalizer: { type: 'Metaspace', whitespace_match: 'any_unicode' } },
  { added_tokens: [{ ...TOKENIZER.added_tokens[0], control: true }] },
])('refuses %j rather than tokenize otherwise', async (changes) => {
  const finding = { code: 'tokenizer-broken', detail: expect.stringContaining('cannot reproduce exactly') };
  await expect(open(changes)).rejects.toMatchObject({ finding });
});
