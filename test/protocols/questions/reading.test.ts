import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pickedOption } from '../../../main/protocols/questions/reading/choices.ts';
import { soleJson } from '../../../main/protocols/questions/reading/json.ts';
import { statedNumber } from '../../../main/protocols/questions/reading/numbers.ts';

describe('a number', () => {
  it.each([
    ['It costs $1,234.50', 1234.5],
    ['The total is 42.', 42],
    ['So 42, as expected', 42],
    ['It is $29.00', 29],
    ['It falls to -7', -7],
    ['It falls to \u22127 degrees', -7],
    ['It falls to \u20137', -7],
    ['A loss of -$15', -15],
    ['minus 3', -3],
    [String.raw`\boxed{1{,}800}`, 1800],
    [String.raw`$\boxed{\frac{3}{4}}$`, 0.75],
    ['**1,800**', 1800],
    ['-**5**', -5],
    ['10 - 4 = 6', 6],
    ['pages 3-5', 5],
    ['Result:\n- 12', 12],
    ['About 24 m^2', 24],
    ['About 24 m²', 24],
    ['1 250 000 people', 1_250_000],
    ['.5', 0.5],
    ['1.5e3', 1500],
    ['I do not know.', null],
    ['On 1/2/2020', null],
  ])('in %j is %j', (text, number) => expect(statedNumber(text, 'en')).toBe(number));

  it.each([
    ['1.234,5 Euro', 1234.5],
    ['Es sind 1.234.', 1234],
    ['3,5, glaube ich', 3.5],
    ['12.5', 12.5],
  ])('in German %j is %j', (text, number) => expect(statedNumber(text, 'de')).toBe(number));

  it('is the first behind a marker, even if the model runs on', () => {
    expect(statedNumber('3 + 4\n#### 7\nNext: 12 + 1 = 13', 'en', '####')).toBe(7);
    expect(statedNumber('3 + 4 = 7', 'en', '####')).toBe(7);
  });

  it('reads what Intl writes', async () => {
    const frames = fc.constantFrom('X', 'It is X.', 'So: **X**, I think', 'After 3 steps we get (X).');
    await fc.assert(
      fc.property(fc.integer(), fc.constantFrom('en', 'de'), frames, (cents, lang, frame) => {
        expect(statedNumber(frame.replace('X', (cents / 100).toLocaleString(lang)), lang)).toBeCloseTo(
          cents / 100,
          6,
        );
      }),
      { seed: 1 },
    );
  });
});

describe('a choice', () => {
  it.each([
    ['The answer is (B)', 'B'],
    ['A car is faster.', null],
    ['A car is faster, so the answer is C.', 'C'],
    ['The answer is a car.', null],
    ['b', 'B'],
    ['**D**', 'D'],
    ['A) Mercury', 'A'],
    ['B. Venus is closest.', 'B'],
    ['Answer: A', 'A'],
    ['Die Antwort ist C.', 'C'],
    [String.raw`\boxed{\text{D}}`, 'D'],
    ['A or B', null],
    ['The answer is A or B.', null],
    ['A) Mercury\nB) Venus\nC) Mars', null],
    ['It is not B.', null],
    ['The answer is A. No, final answer: C', 'C'],
    ['Vitamin C helps.', null],
  ])('in %j is %j', (text, option) => expect(pickedOption(text, ['A', 'B', 'C', 'D'])).toBe(option));

  it('can be a word', () => {
    expect(pickedOption('The review is Positive.', ['positive', 'negative'])).toBe('positive');
    expect(pickedOption('It is not positive.', ['positive', 'negative'])).toBeNull();
  });
});

describe('JSON', () => {
  it.each([
    ['Here:\n```json\n{"a": 1}\n```', { a: 1 }],
    ['{"a": "}"} as in [1]', { a: '}' }],
    ['{"a": 1} or {"a": 2}', null],
    ['{"a": {"b": 1}', null],
    ['42', null],
  ])('in %j is %j', (text, value) => expect(soleJson(text)).toEqual(value));

  it('is found within prose', async () => {
    await fc.assert(
      fc.property(fc.dictionary(fc.string(), fc.oneof(fc.string(), fc.integer())), (value) => {
        const text = JSON.stringify(value);
        expect(JSON.stringify(soleJson(`Sure. ${text} Anything else?`))).toBe(text);
      }),
      { seed: 1 },
    );
  });
});
