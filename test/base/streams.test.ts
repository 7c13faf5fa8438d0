import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DigestSet } from '../../main/base/digest-set.ts';
import { walkJson } from '../../main/base/json-walk.ts';
import { digestOfPieces, linesIn } from '../../main/base/pieces.ts';
import { sha256 } from '../support/bundles.ts';

test('a set of digests numbers them as a Map does', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(400), { maxLength: 600, size: 'max' }), (values) => {
      const [set, map] = [new DigestSet(), new Map()];
      for (const digest of values.map((value) => sha256(String(value)))) {
        if (set.add(digest) === map.has(digest)) return false;
        if (!map.has(digest)) map.set(digest, map.size);
      }
      expect([...map.keys()].map((digest) => set.numberOf(digest))).toEqual([...map.values()]);
      expect(set.numberOf(sha256('absent'))).toBeNull();
    }),
  );
});

test('lines and digests do not depend on where the bytes are cut', async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', 'ß', '😀', '\r') }), { minLength: 1 });
  await fc.assert(
    fc.property(lines, fc.integer({ min: 1, max: 9 }), (wanted, size) => {
      const bytes = Buffer.from(`${wanted.join('\n')}\n`);
      const pieces = [];
      for (let start = 0; start < bytes.length; start += size)
        pieces.push(bytes.subarray(start, start + size));
      expect([[...linesIn(pieces)], digestOfPieces(pieces)]).toEqual([wanted, sha256(bytes)]);
    }),
  );
});

test('the walk accepts a text just when JSON.parse does', async () => {
  const noise = fc.constantFrom(
    '',
    '',
    ',',
    '"',
    '}',
    ']',
    '0',
    '.',
    '-',
    'e',
    '\\',
    '\n',
    '\t',
    '/*',
    '\u00a0',
    '\u2028',
  );
  await fc.assert(
    fc.property(fc.json(), fc.nat(), fc.nat(1), noise, (json, place, dropped, added) => {
      const at = place % json.length;
      const text = `[${json.slice(0, at)}${added}${json.slice(at + dropped)}]`;
      let parses = true;
      try {
        JSON.parse(text);
      } catch {
        parses = false;
      }
      const { offset, fault } = walkJson(text, 0, {});
      expect(fault === null && offset === text.length, text).toBe(parses);
    }),
    { numRuns: 3000 },
  );
});
