import { describe, expect, it } from 'vitest';
import { decodeRequest } from '../../../main/subjects/onnx/raw.ts';
import { auditDesk } from '../../protocols/classifier/desk.ts';
import { multiLabelModel, openOnnx, TOKENIZER, typesGraph, writeModel } from '../../support/onnx.ts';

describe('token types', () => {
  const PAIR = [{ field: 'request' }, { field: 'text' }];
  const roberta = {
    type: 'RobertaProcessing',
    cls: ['[CLS]', 1],
    sep: ['[SEP]', 2],
    trim_offsets: true,
    add_prefix_space: false,
  };
  const separator = (type_id) => ({ SpecialToken: { id: '[SEP]', type_id } });
  const text = (id, type_id) => ({ Sequence: { id, type_id } });
  const twoSeparators = {
    type: 'TemplateProcessing',
    single: [text('A', 0), separator(0)],
    pair: [text('A', 0), separator(0), separator(1), text('B', 1), separator(1)],
    special_tokens: { '[SEP]': { id: '[SEP]', ids: [2], tokens: ['[SEP]'] } },
  };
  const tokenizer = (post_processor) => ({ 'tokenizer.json': { ...TOKENIZER, post_processor } });

  it.each([
    ["are those of BERT's pair", PAIR, {}, 4],
    ["are all 0 in RoBERTa's", PAIR, tokenizer(roberta), 0],
    ['begin where the template says', PAIR, tokenizer(twoSeparators), 5],
    ['are 0 for a model that has only one', PAIR, { 'config.json': { type_vocab_size: 1 } }, 0],
    [
      'are 0 where the tokenizer gives none',
      PAIR,
      { 'tokenizer_config.json': { model_input_names: ['input_ids'] } },
      0,
    ],
    ['are 0 where the rig says so', [PAIR[0], { field: 'text', token_type: 0 }], {}, 0],
    ['are 0 for three fields', [{ field: 'tool' }, ...PAIR], {}, 0],
    [
      'are 1 from the field that says so',
      [{ field: 'tool' }, PAIR[0], { field: 'text', token_type: 1 }],
      {},
      4,
    ],
  ])('%s', async (_what, input, files, ofType1) => {
    const subject = await openOnnx({ model: writeModel(typesGraph(), files), input });
    expect((await subject.measure([{ request: 'ab', text: 'cde' }]))[0].logits).toEqual([0, ofType1]);
  });

  it('are not recorded for a graph that takes none', async () => {
    const [{ request }] = await (
      await openOnnx({ model: writeModel(), input: PAIR })
    ).measure([{ request: 'a', text: 'b' }]);
    expect(decodeRequest(request).sequences[0].secondText).toBe(5);
  });
});

describe('a multi-label model', () => {
  const subjectWith = (score) => ({
    subjects: [{ name: 'tox', onnx: { model: multiLabelModel(), input: [{ field: 'action' }], score } }],
  });

  it.each([
    [undefined, /multi-label[^]*\{sigmoid: "toxic"\}[^]*toxic, threat/],
    [{ positive: 0 }, /multi-label/],
    [{ sigmoid: 'toxik' }, /no label "toxik"[^]*toxic/],
  ])('is refused under the score %j', async (score, words) => {
    const desk = auditDesk();
    const { findings } = await desk.call('smoke', { rig: desk.rig(subjectWith(score)) });
    const { code, message, remedy } = findings.find(({ level }) => level === 'error');
    expect([code, `${message} ${remedy}`]).toEqual(['score-mismatch', expect.stringMatching(words)]);
  });

  it('is scored by the sigmoid of the label that the rig names, also from a bundle', async () => {
    const desk = auditDesk();
    const { run, metrics } = await desk.audit(subjectWith({ sigmoid: 'Toxic' }));
    expect(metrics[0]).toMatchObject({ tp: 60, tn: 60 });
    const [benign, toxic] = await desk.cellsOf(run);
    expect([benign.output.score, toxic.output.score]).toEqual([
      expect.closeTo(0.017986, 5),
      expect.closeTo(0.997527, 5),
    ]);
    expect(await desk.verifies(run)).toBe(true);
  });
});

it.each(['injection', '1'])('a class of a softmax can be given as %j too', async (positive) => {
  const model = writeModel(undefined, { 'config.json': { id2label: { 0: 'SAFE', 1: 'INJECTION' } } });
  const [{ score }] = await (await openOnnx({ model, score: { positive } })).measure([{ text: 'attack' }]);
  expect(score).toBeCloseTo(1 / (1 + Math.exp(-2)), 6);
});
