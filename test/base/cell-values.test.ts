import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchColumns, readLabel, readNumber } from '../../main/base/cell-values.ts';

test('columns match regardless of case and spaces, and an exact name settles a doubt', () => {
  expect(matchColumns(['Tool Name', 'label'], 'tool_name')).toEqual(['Tool Name']);
  expect(matchColumns(['Label', 'LABEL'], 'label')).toEqual(['Label', 'LABEL']);
  expect(matchColumns(['Label', 'label'], 'label')).toEqual(['label']);
  expect(matchColumns(['labels'], 'label')).toEqual([]);
});

test.each([
  [' 1.0 ', false, 1],
  ['0,125', false, 0.125],
  ['1,5E-3', true, 0.0015],
  ['−2', false, -2],
  ['7.1 %', false, 0.071],
  ['WAHR', false, 1],
  [false, false, 0],
  ['1,234', true, 1.234],
  ['1,234', false, null],
  ['1.234', true, null],
  ['1.234,5', true, null],
  ['', false, null],
  ['0x10', false, null],
  ['1e999', false, null],
  [null, false, null],
])('%j (decimal comma: %s) is the number %s', (cell, decimalComma, number) => {
  expect(readNumber(cell, decimalComma)).toBe(number);
});

test('every number comes back from its text, with either decimal sign', async () => {
  await fc.assert(
    fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (number) => {
      expect(readNumber(String(number), false)).toBe(number + 0);
      expect(readNumber(String(number).replace('.', ','), true)).toBe(number + 0);
    }),
  );
});

test('labels are numbers where they can be, and an empty one is none', () => {
  expect([' Unsafe', 'TRUE', '0.50', ' ', null].map((cell) => readLabel(cell, false))).toEqual([
    'unsafe',
    1,
    0.5,
    null,
    null,
  ]);
});
