import { expect, test } from 'vitest';
import { drawFigures, isMissed } from '../../bench/harness/figures.ts';
import { timed } from '../../bench/harness/process.ts';
import { interleave } from '../../bench/harness/rounds.ts';

test('each round has another contestant first, and each figure is its own median', async () => {
  const order = [];
  const contestant = (name, samples) => async () => (order.push(name), samples.shift());
  const medians = await interleave(3, {
    a: contestant('a', [
      { seconds: 100, bytes: 1 },
      { seconds: 9, bytes: 3 },
      { seconds: 20, bytes: null },
    ]),
    b: contestant('b', Array(3).fill({ seconds: 1, bytes: null })),
  });
  expect(order.join('')).toBe('abbaab');
  expect(medians).toEqual({ a: { seconds: 20, bytes: 2 }, b: { seconds: 1, bytes: null } });
});

test('a target judges the ratio, or the value where nothing stands beside it', () => {
  const figure = { what: 'Time', unit: 'seconds', value: 2, beside: { what: 'peer', value: 8 } };
  const alone = { what: 'Memory', unit: 'bytes', target: { atMost: 2 ** 30 } };
  const figures = [
    { ...figure, target: { atMost: 0.25 } },
    { ...figure, inverse: true, target: { atLeast: 5 } },
    { ...alone, value: 2 ** 31 },
    { ...alone, value: null },
  ];
  expect(figures.map(isMissed)).toEqual([false, true, true, false]);
  const rows = drawFigures(figures).replace(/ +/g, ' ').split('\n').slice(2);
  expect(rows).toEqual([
    '| Time | 2 s | peer: 8 s | 0.25× | ≤ 0.25×: met |',
    '| Time | 2 s | peer: 8 s | 4.00× faster | ≥ 5×: MISSED |',
    '| Memory | 2048 MiB | | | ≤ 1024 MiB: MISSED |',
    '| Memory | not measured | | | ≤ 1024 MiB: unknown |',
  ]);
});

test('a contestant that fails is never timed', async () => {
  const failing = timed(process.execPath, ['-e', 'console.error("no model"); process.exit(3)']);
  await expect(failing).rejects.toThrow(/status 3:\nno model/);
});
