import canonicalize from 'canonicalize';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestOf, digestOfJson } from '../../main/base/hash.ts';
import { canonicalJson, isCanonical, jsonBytes, parseJsonBytes } from '../../main/base/json.ts';

test('canonical JSON equals that of an RFC 8785 library', async () => {
  await fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'grapheme' }), (value) => {
      expect(canonicalJson(value)).toBe(canonicalize(value));
    }),
  );
});

test('the order of keys changes no hash', async () => {
  await fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (object) => {
      expect(digestOfJson(Object.fromEntries(Object.entries(object).reverse()))).toBe(digestOfJson(object));
    }),
  );
});

test('any text survives storing, lone surrogates included', async () => {
  const unit = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
  await fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(parseJsonBytes(jsonBytes({ text }))).toEqual({ text });
    }),
  );
});

test('Unicode is not normalised', () => {
  expect(digestOfJson('K\u00f6ln')).not.toBe(digestOfJson('Ko\u0308ln'));
});

test('a number without a JSON form is refused, not stored as null', () => {
  expect(() => canonicalJson({ f1: NaN })).toThrow('NaN');
});

test('digests are SHA-256 (FIPS 180-2, example B.1)', () => {
  expect(digestOf('abc')).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
});

test('only canonical text counts as canonical', async () => {
  await fc.assert(
    fc.property(fc.json(), (text) => {
      const canonical = canonicalJson(JSON.parse(text));
      expect(isCanonical(canonical, JSON.parse(canonical))).toBe(true);
      expect(isCanonical(text, JSON.parse(text))).toBe(text === canonical);
    }),
  );
  expect(isCanonical('{"10":1,"9":2}', { 10: 1, 9: 2 })).toBe(true);
  const others = ['{"9":2,"10":1}', '{"a":1,"a":1}', '[{"b":1,"a":2}]', '{"a":1.0}', '{"a": 1}', '"\\u0061"'];
  expect(others.filter((text) => isCanonical(text, JSON.parse(text)))).toEqual([]);
});
