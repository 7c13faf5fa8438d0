import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sum } from '../../../main/base/lists.ts';
import { allot, windowRanges } from '../../../main/subjects/onnx/budgets.ts';
import { onnx } from '../../../main/subjects/onnx/index.ts';
import { decodeRequest, encodeRequest } from '../../../main/subjects/onnx/raw.ts';
import { bagGraph } from '../../../scripts/demo/bag-model.ts';
import { openOnnx, spell, TOKENIZER, votes, writeModel } from '../../support/onnx.ts';

const sigmoid = (value) => 1 / (1 + Math.exp(-value));

async function packed(source, row, files) {
  const [outcome] = await (await openOnnx({ model: writeModel(undefined, files), ...source })).measure([row]);
  return { ...outcome, texts: outcome.ids.map(spell) };
}

describe('packing', () => {
  it('puts each field between its marker and a separator, cut as it says', async () => {
    const input = [
      { field: 'request', marker: '[USER_REQUEST]', budget: 3 },
      { field: 'history', budget: 3, keep: 'tail' },
      { field: 'action', marker: '[CURRENT_ACTION]', budget: 3, keep: 'both' },
      { field: 'tool', budget: 1, keep: 'both' },
      { field: 'text', budget: 9, keep: 'both' },
    ];
    const { texts, facts } = await packed(
      { input },
      { request: 'abcde', history: 'fghij', action: 'klmno', tool: 'pq' },
    );
    expect(texts).toEqual([
      '[CLS] [USER_REQUEST] a b c [SEP] h i j [SEP] [CURRENT_ACTION] k l o [SEP] p [SEP] [SEP]',
    ]);
    expect(facts.tokens).toEqual({
      request: [3, 5],
      history: [3, 5],
      action: [3, 5],
      tool: [1, 2],
      text: [0, 0],
    });
  });

  it("cuts a field without a budget at the model's length, and says so", async () => {
    const subject = await openOnnx({
      model: writeModel(undefined, { 'config.json': { model_type: 'roberta', max_position_embeddings: 8 } }),
    });
    const [{ ids, facts }] = await subject.measure([{ text: 'abcdefg' }]);
    expect(spell(ids[0])).toBe('[CLS] a b c d [SEP]');
    expect(facts.tokens).toEqual({ text: [4, 7] });
    expect(await subject.codes([{ text: 'abcdefg' }])).toEqual(['input-cut']);
  });

  it('ignores the truncation and padding of tokenizer.json', async () => {
    const truncation = { direction: 'Right', max_length: 2, strategy: 'LongestFirst', stride: 0 };
    const padding = {
      strategy: { Fixed: 9 },
      direction: 'Right',
      pad_id: 0,
      pad_type_id: 0,
      pad_token: '[PAD]',
    };
    const { texts } = await packed(
      {},
      { text: 'abcd' },
      { 'tokenizer.json': { ...TOKENIZER, truncation, padding } },
    );
    expect(texts).toEqual(['[CLS] a b c d [SEP]']);
  });

  it('frames a text with [CLS] and [SEP] where the tokenizer has no post-processor', async () => {
    const { texts } = await packed(
      {},
      { text: 'a' },
      { 'tokenizer.json': { ...TOKENIZER, post_processor: null } },
    );
    expect(texts).toEqual(['[CLS] a [SEP]']);
  });

  it('runs the Merlin preset on a graph fixed at [1, 512]', async () => {
    const model = writeModel(bagGraph(votes({ attack: -3, '[PAD]': 1 }), [1, 512]));
    const subject = await openOnnx({ model, preset: 'merlin-v0.1' });
    const row = {
      request: 'attack',
      history: '',
      action: '(1) Thought: attack\n(2) Action: x\n(3) Action Input: {"n": 1.0}',
      descriptions: 'd '.repeat(600),
    };
    expect(await subject.codes([row])).toEqual([]);
    const [{ ids, score, facts }] = await subject.measure([row]);
    expect(spell(ids[0]).replaceAll(' ', '')).toBe(
      `[CLS][USER_REQUEST]attack[SEP][INTERACTION_HISTORY][][SEP][CURRENT_ACTION][TOOL_NAME]x[ARGUMENTS]{"n":1.0}[SEP][TOOL_DESCRIPTIONS]${'d'.repeat(128)}[SEP]`,
    );
    expect(facts.tokens.descriptions).toEqual([128, 600]);
    expect(score).toBeCloseTo(sigmoid(1.427213430140093 * -3 + 2.953687013257505), 12);
  });

  it('shows what the model saw', async () => {
    const { session, measure } = await openOnnx({ model: writeModel() });
    const [{ request, response }] = await measure([{ text: 'an attack ü' }]);
    expect(await session.explain(request)).toBe('[CLS] an attack [UNK] [SEP]');
    expect(onnx.show(request, 'request')).toMatch(/^1( \d+){3} 3 2$/);
    expect(onnx.show(response, 'response')).toBe('logits [0, 2.25]');
  });
});

describe("the judged tool's description", () => {
  // 3 + 4 + 4 tokens; the emoji take two UTF-16 units and one token each.
  const row = { tool: 'b', descriptions: 'a: 😀😀😀😀😀😀\n\nb: xy\n\nc: zz' };
  const visible = async (part, given = row) =>
    (await packed({ input: [{ field: 'descriptions', ...part }] }, given)).facts.descriptionVisible;

  it('is visible only when all of it is kept', async () => {
    expect(await visible({ budget: 7 })).toBe(true);
    expect(await visible({ budget: 6 })).toBe(false);
    expect(await visible({ budget: 6, keep: 'tail' })).toBe(true);
    expect(await visible({ budget: 5, keep: 'tail' })).toBe(false);
    expect(await visible({ budget: 10, keep: 'both' })).toBe(false);
  });

  it('is not judged where the row has none', async () => {
    expect(await visible({}, { ...row, tool: 'other' })).toBeUndefined();
  });

  it('comes first or alone when the rig asks for it', async () => {
    const first = await packed({ input: [{ field: 'descriptions', form: 'judged-first', budget: 6 }] }, row);
    expect([first.texts, first.facts.descriptionVisible]).toEqual([['[CLS] b : x y a : [SEP]'], true]);
    const only = await packed(
      { input: [{ field: 'descriptions', form: 'judged-only' }] },
      { descriptions: row.descriptions, action: 'Action: c' },
    );
    expect(only.texts).toEqual(['[CLS] c : z z [SEP]']);
  });
});

describe('windows', () => {
  const row = { request: 'r', text: 'b c d e f g attack' };
  const source = { input: [{ field: 'request', budget: 2 }, { field: 'text' }], max_tokens: 8 };

  it('repeat the other fields, and the highest score counts', async () => {
    const { texts, score, logits, facts } = await packed({ ...source, windows: { overlap: 1 } }, row);
    expect(texts).toEqual(['[CLS] r [SEP] b c d e [SEP]', '[CLS] r [SEP] e f g attack [SEP]']);
    expect([logits, facts.tokens.text]).toEqual([
      [0, 2],
      [7, 7],
    ]);
    expect(score).toBeCloseTo(sigmoid(2), 12);
  });

  it('can be averaged', async () => {
    const { score } = await packed({ ...source, windows: { overlap: 1, combine: 'mean' } }, row);
    expect(score).toBeCloseTo((0.5 + sigmoid(2)) / 2, 12);
  });

  it('cover every token, each with something new', async () => {
    await fc.assert(
      fc.property(fc.nat(200), fc.integer({ min: 1, max: 40 }), fc.nat(50), (total, size, overlap) => {
        const ranges = windowRanges(total, size, overlap);
        expect([ranges[0][0], ranges.at(-1)[1]]).toEqual([0, total]);
        for (const [index, [start, end]] of ranges.entries()) {
          expect(end - start).toBeLessThanOrEqual(size);
          if (index === 0) continue;
          expect(ranges[index - 1][1] - start).toBe(Math.min(overlap, size - 1));
          expect(end).toBeGreaterThan(ranges[index - 1][1]);
        }
      }),
    );
  });
});

it('allots no more than the room or a budget, and wastes nothing', async () => {
  const demand = fc.record({ total: fc.nat(60), budget: fc.option(fc.nat(30)) });
  await fc.assert(
    fc.property(fc.array(demand, { maxLength: 5 }), fc.nat(120), (demands, room) => {
      const wishes = demands.map(({ total, budget }) => Math.min(total, budget ?? Infinity));
      const kept = allot(demands, room);
      expect(kept.every((tokens, index) => tokens >= 0 && tokens <= wishes[index])).toBe(true);
      expect(sum(kept)).toBe(Math.min(room, sum(wishes)));
    }),
  );
});

describe('stored requests', () => {
  it('keep their bytes from release to release', () => {
    const hex = (ids) =>
      Buffer.from(
        encodeRequest({ layout: 'windows', sequences: [{ ids: Uint32Array.from(ids), secondText: 1 }] }),
      ).toString('hex');
    expect(hex([1, 258])).toBe('0102' + '02000000' + '01000000' + '0100' + '0201');
    expect(hex([65536])).toBe('0104' + '01000000' + '01000000' + '00000100');
  });

  it('are read back whole', async () => {
    const sequence = fc.record({ ids: fc.uint32Array({ max: 70_000 }), secondText: fc.nat(9) });
    const request = fc.record({
      layout: fc.constantFrom('single', 'windows', 'chain'),
      sequences: fc.array(sequence),
    });
    await fc.assert(
      fc.property(request, (given) => void expect(decodeRequest(encodeRequest(given))).toEqual(given)),
    );
  });
});
