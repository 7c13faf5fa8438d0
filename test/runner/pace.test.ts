import { expect, it } from 'vitest';
import { steadyPace } from '../../main/runner/pace.ts';
import { secondsLeft } from '../../main/runner/time-left.ts';

const planned = Array.from({ length: 40_000 }, (_, index) => ({ index, position: Math.floor(index / 10) }));
const tried = planned.filter(({ index }) => index % 1000 === 0);

it('work that is done once, such as training a probe, is counted once', async () => {
  const asked = [];
  const smoked = { startSeconds: 10, secondsPerCell: (20 + 39 * 0.001) / 39 };
  const pace = await steadyPace({ planned, tried, pace: smoked }, async (cells) => {
    asked.push(...cells);
    return cells.length * 0.001;
  });
  expect(pace.startSeconds).toBeCloseTo(30, 1);
  expect(pace.secondsPerCell).toBeCloseTo(0.001, 3);
  expect(asked).toEqual(planned.filter(({ position }) => position % 100 === 0));
});

it('the time left leaves out work that was done once, and follows a subject that is slower or faster', () => {
  const paces = new Map([['probe', { startSeconds: 30, secondsPerCell: 0.01 }]]);
  const leftAfter = (seconds) => secondsLeft([{ name: 'probe', wanted: 1100, done: 100, seconds }], paces);
  expect([31, 32, 0.5].map(leftAfter)).toEqual([10, 20, 5]);
});

it('a slow subject is tried on two rows only, and a short run on none', async () => {
  const sizes = [];
  const secondsFor = async ({ length }) => (sizes.push(length), length);
  await steadyPace({ planned, tried, pace: { startSeconds: 1, secondsPerCell: 1 } }, secondsFor);
  const quick = { startSeconds: 1, secondsPerCell: 1e-5 };
  expect(await steadyPace({ planned, tried, pace: quick }, secondsFor)).toBe(quick);
  expect(sizes).toEqual([20]);
});
