import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeInPieces } from '../../../main/rig/datasets/decode.ts';
import { readJson } from '../../../main/rig/datasets/json.ts';

const cell = fc.string({ unit: fc.constantFrom('a', '"', '\\', '}', '\n', 'ö', '€', '👍') });
const rows = fc.array(fc.record({ label: fc.integer(), text: cell, more: fc.array(cell) }), { minLength: 2 });
const pieceBytes = fc.integer({ min: 1, max: 40 });
const read = (text, size) => readJson(decodeInPieces(Buffer.from(text), 'a.json', size), 'a.json', []).rows;

test('wherever a file is cut into pieces, each row is read whole and knows its line', async () => {
  await fc.assert(
    fc.property(rows, pieceBytes, fc.boolean(), (all, size, isList) => {
      const lines = all.map((row) => JSON.stringify(row));
      const found = read(isList ? `\uFEFF[\n${lines.join(' ,\n')}\n]\n` : `\n${lines.join('\r\n')}`, size);
      expect(found.map(({ values }) => values)).toEqual(all);
      expect(found.map(({ place }) => place.line)).toEqual(all.map((_, index) => index + 2));
    }),
  );
});

test('a list that is cut off anywhere is refused', async () => {
  await fc.assert(
    fc.property(rows, pieceBytes, fc.nat(), (all, size, cut) => {
      const text = JSON.stringify(all, null, 1);
      expect(() => read(text.slice(0, 1 + (cut % (text.length - 1))), size)).toThrow('is not closed');
    }),
  );
});

test('a long id and a repeated key are noticed across pieces', () => {
  for (let size = 1; size < 30; size++) {
    expect(read('[{"id": 12345678901234567890}]', size)[0].values).toEqual({ id: '12345678901234567890' });
    expect(() => read('[{"id": 1,\n"id" : 2}]', size)).toThrow('a.json:2');
  }
});
