import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { conclude } from '../../main/estimates/conclude.ts';
import { PASSED } from '../../main/protocols/questions/summarize.ts';
import { scopeOfRows, seriesOf, times } from './series.ts';

function claimsOf(all, options = {}) {
  const series = all.map((rows, index) => seriesOf(`m${index}`, rows));
  return conclude({ measures: [PASSED], series, scopes: [scopeOfRows(all[0].length)], ...options }).estimated;
}

const mostly = (usual) =>
  fc.array(fc.oneof({ weight: 12, arbitrary: fc.constant(usual) }, fc.constantFrom(0, 1, 'cut', 'error')), {
    minLength: 30,
    maxLength: 30,
  });

test('a verdict holds whichever way the unfinished cells would have gone', async () => {
  const verdicts = new Set();
  await fc.assert(
    fc.property(
      mostly(1),
      fc.oneof(mostly(0), mostly(1)),
      fc.array(fc.nat(1), { minLength: 60, maxLength: 60 }),
      (a, b, coins) => {
        const [claim] = claimsOf([a, b], { margin: 0.4 }).claims;
        verdicts.add(claim.verdict);
        if (claim.verdict === 'undecided') return;
        const ended = [a, b].map((rows, side) =>
          rows.map((row, place) => (typeof row === 'string' ? coins[place + 30 * side] : row)),
        );
        const [after] = claimsOf(ended, { margin: 0.4 }).claims;
        if (claim.verdict === 'better')
          expect(after).toMatchObject({ verdict: 'better', subject: claim.subject });
        else expect(Math.max(-after.interval.low, after.interval.high)).toBeLessThan(0.4);
      },
    ),
  );
  expect([...verdicts]).toEqual(expect.arrayContaining(['better', 'same']));
});

test('the reason is `unfinished` only where those cells could decide it', () => {
  const reasonOf = (cut) =>
    claimsOf([times(50, 1, cut, 'cut', 50 - cut, 0), times(48, 1, 52, 0)]).claims[0].reason;
  expect([reasonOf(3), reasonOf(4)]).toEqual(['too-few', 'unfinished']);
});

test('only a margin allows `same`, and `better` wins over it', () => {
  const equal = times(2, times(300, 1, 100, 0));
  expect(claimsOf(equal).claims).toMatchObject([{ verdict: 'undecided', reason: 'too-few' }]);
  expect(claimsOf(equal, { margin: 0.05 }).claims).toMatchObject([{ verdict: 'same', reason: null }]);
  const close = [times(600, 1, 400, 0), times(610, 1, 390, 0)];
  expect(claimsOf(close, { margin: 0.05 }).claims).toMatchObject([{ verdict: 'better', subject: 'm1' }]);
});

test('the rows that an undecided claim asks for settle it, if the rates stay', () => {
  const study = (scale) => [
    times(12 * scale, 1, 7 * scale, 0, 31 * scale, 1),
    times(12 * scale, 0, 38 * scale, 1),
  ];
  const [{ verdict, moreRows }] = claimsOf(study(1)).claims;
  expect(verdict).toBe('undecided');
  expect(moreRows).toBeLessThan(400);
  expect(claimsOf(study(1 + Math.ceil(moreRows / 50))).claims[0].verdict).toBe('better');
});

test('past 5,000 pairs, only those with the leader are listed, unless all are asked for', () => {
  const all = Array.from({ length: 101 }, (_, subject) =>
    times(subject === 7 ? 9 : subject % 5, 1, 10, 0).slice(0, 10),
  );
  const { claims, pairs } = claimsOf(all);
  expect([pairs, claims.length]).toEqual([5050, 100]);
  expect(claims.every(({ subject }) => subject === 'm7')).toBe(true);
  expect(claimsOf(all, { allPairs: true }).claims).toHaveLength(5050);
});
