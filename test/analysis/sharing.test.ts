import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { remembering, sharing } from '../../main/analysis/sharing.ts';

test('a shared value equals the one that was given, whatever came before it', async () => {
  await fc.assert(
    fc.property(fc.array(fc.json()), (texts) => {
      const share = sharing();
      const shared = [...texts, ...texts].map((text) => share(JSON.parse(text)));
      expect(JSON.stringify(shared)).toBe(JSON.stringify(JSON.parse(`[${[...texts, ...texts].join()}]`)));
    }),
  );
});

test('equal values and equal parts are one object, under any key', () => {
  const share = sharing();
  const facts = (cut) => JSON.parse(`{"cut": ${cut}, "__proto__": {"request": [16, 16]}}`);
  const [first, again, other] = [facts(true), facts(true), facts(false)].map(share);
  expect(again).toBe(first);
  expect(other.cut).toBe(false);
  expect(Object.values(other)[1]).toBe(Object.values(first)[1]);
  expect(Object.getPrototypeOf(other)).toBe(Object.prototype);
});

test('what was made long ago is forgotten', () => {
  const remembered = remembering();
  expect([remembered(0, () => 'old'), remembered(0, () => 'new')]).toEqual(['old', 'old']);
  for (let key = 1; key < 100_000; key++) remembered(key, () => key);
  expect(remembered(0, () => 'new')).toBe('new');
});
