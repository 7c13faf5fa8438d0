import { expect, test } from 'vitest';
import { claimsOf, serverOf, servingOf, THIS_MACHINE } from '../../main/runner/serving.ts';
import { secondsLeft } from '../../main/runner/time-left.ts';

const BENCH = { env: {}, notebook: { file: 'notebook.sqlite' } };
const here = { id: 'here' };
const box = { id: 'box' };
const serverFor = (host) =>
  serverOf({ ...BENCH, host }, { locations: {} }, { name: 'm', driver: 'ollama', settings: {} });

test('only a loopback server counts as this machine; an undeclared remote one is unknown', () => {
  for (const host of [null, 'localhost:1', 'http://127.0.0.1:2', '[::1]:3']) {
    expect(servingOf([serverFor(host)], here, null, {})).toMatchObject({ how: 'observed', machine: here });
  }
  for (const host of ['gpu-box.invalid', 'https://127.0.0.1.invalid']) {
    expect(servingOf([serverFor(host)], here, null, {})).toMatchObject({ how: 'unknown', machine: null });
  }
});

test('a run behind a tunnel keeps the declared machine busy, not this one', () => {
  const claims = (declared, ...drivers) =>
    claimsOf(
      { ...BENCH, host: 'localhost:7' },
      { locations: {} },
      drivers.map((driver) => ({ name: 'm', driver })),
      declared,
      'here',
    );
  const port = { what: '127.0.0.1:7', shared: false };
  expect(claims(box, 'ollama')).toEqual([port, { what: 'box', shared: false }]);
  expect(claims(null, 'ollama')).toEqual([port, { what: THIS_MACHINE, shared: true }]);
  expect(claims(null, 'ollama', 'onnx')).toEqual([port, { what: THIS_MACHINE, shared: false }]);
  expect(claims(here, 'ollama')).toEqual([port, { what: THIS_MACHINE, shared: false }]);
});

test('the time left counts each subject at its own pace', () => {
  const subjects = [
    { name: 'quick', wanted: 20, done: 10, seconds: 10 },
    { name: 'slow', wanted: 20, done: 0, seconds: 0 },
  ];
  expect(secondsLeft(subjects, new Map([['slow', { startSeconds: 30, secondsPerCell: 5 }]]))).toBe(
    10 + 30 + 100,
  );
  expect(secondsLeft(subjects.slice(1), new Map())).toBeNull();
});
