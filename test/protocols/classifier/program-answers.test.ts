import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { auditDesk } from './desk.ts';

/** It scores a row by the number that ends its action, so a score on another row shows. The smoke test has no `odd` row. */
const program = ({ onLine = '', atEnd = '', n = 'row.n' }) => `
import { createInterface } from 'node:readline';
let skipped = 0, lines = 0;
for await (const line of createInterface(process.stdin)) {
  const row = JSON.parse(line);
  const [score, odd] = [Number(/\\d+/.exec(row.action)), row.action.endsWith('odd')];
  const answer = () => console.log(JSON.stringify({ n: ${n}, score }));
  lines++;
  ${onLine};
  answer();
}
${atEnd}`;
const SKIP = 'if (odd && score === 110) { skipped++; continue; }';
const FAULTS = [
  ['exits 1', { onLine: SKIP, atEnd: 'process.exitCode = skipped' }],
  ['says so', { onLine: SKIP, atEnd: 'if (skipped) console.log(`skipped ${skipped} rows`)' }],
  ['crashes later', { onLine: `${SKIP} if (odd && score === 180) process.exit(1)` }],
];

function deskWith(script, command = {}) {
  const desk = auditDesk();
  desk.write('score.mjs', script);
  const rig = desk.rig({
    subjects: [
      { name: 'mine', command: { run: [process.execPath, 'score.mjs'], fields: ['action'], ...command } },
    ],
    variants: [{ name: 'odd', append: { field: 'action', text: ' odd' }, keeps_label: true }],
  });
  return { ...desk, given: { rig, allowCommand: true } };
}

async function outcomeOf(desk, run) {
  const cells = await desk.cellsOf(run);
  const shifted = cells.filter(({ output, item }) => output && output.score !== 100 + Number(item.slice(1)));
  const failed = cells.filter(({ status }) => status !== 'done').map(({ item }) => item);
  return { shifted: shifted.length, failed };
}

describe('a program that skips a row', () => {
  it.each(FAULTS)('and %s puts no score on another row, also when resumed', async (_what, faults) => {
    const desk = deskWith(program(faults));
    const { run } = (await desk.failure('run', desk.given)).data;
    expect(await outcomeOf(desk, run)).toMatchObject({ shifted: 0, failed: expect.arrayContaining(['r10']) });
    await desk.failure('resume', { run, allowCommand: true });
    expect(await outcomeOf(desk, run)).toMatchObject({ shifted: 0, failed: expect.arrayContaining(['r10']) });
  });

  it.each(FAULTS)('and %s loses only that row if its lines are numbered', async (what, faults) => {
    const desk = deskWith(program(faults), { numbered: true });
    const { run, cells } = (await desk.failure('run', desk.given)).data;
    const failed = what === 'crashes later' ? ['r10', 'r80'] : ['r10'];
    expect([await outcomeOf(desk, run), cells.done]).toEqual([{ shifted: 0, failed }, 240 - failed.length]);
  });
});

describe('numbered answers', () => {
  it('may come in any order and among other lines, and verify', async () => {
    const onLine = "(globalThis.kept ??= []).unshift(answer); console.log('working'); continue";
    const desk = deskWith(program({ onLine, atEnd: 'kept.forEach((one) => one())' }), { numbered: true });
    const { run } = await desk.call('run', desk.given);
    expect(await outcomeOf(desk, run)).toEqual({ shifted: 0, failed: [] });
    expect(await desk.verifies(run)).toBe(true);
  });

  it.each([
    ['counts by itself', 'lines'],
    ['leaves `n` out', 'undefined'],
  ])('are missed in the smoke test where a program %s', async (_what, n) => {
    const desk = deskWith(program({ n }), { numbered: true });
    const { findings } = await desk.call('smoke', desk.given);
    expect(findings.find(({ level }) => level === 'error').message).toContain('does not repeat the `n`');
  });

  it('give no score to a row that was answered twice', async () => {
    const desk = deskWith(program({ onLine: 'if (odd && score === 105) answer()' }), { numbered: true });
    const { run } = (await desk.failure('run', desk.given)).data;
    expect(await outcomeOf(desk, run)).toEqual({ shifted: 0, failed: ['r5'] });
  });
});

describe('`env`', () => {
  const KEY = 'sk-kept-at-home-1234';

  it('passes on the named variables and no others, and stores no value', async () => {
    const onLine = `if (process.env.OTHER || !process.env.MY_KEY) process.exit(1);
      if (odd && score === 110) { console.error('refused ' + process.env.MY_KEY); continue; }`;
    const desk = deskWith(program({ onLine }), { numbered: true, env: ['MY_KEY'] });
    Object.assign(desk.environment, { MY_KEY: KEY, OTHER: 'x' });
    const { run, cells } = (await desk.failure('run', desk.given)).data;
    expect(cells.done).toBe(239);
    const [failed] = await desk.cellsOf(run, { statuses: ['error'] });
    expect(failed.attempts[0].faultDetail).toBe('refused [MY_KEY]');
    const { file } = desk.context.notebook();
    desk.context.close();
    expect(readFileSync(file).includes(KEY)).toBe(false);
  });

  it('names a variable that is not set', async () => {
    const desk = deskWith(program({}), { env: ['MY_KEY'] });
    const { findings } = await desk.call('smoke', desk.given);
    expect(findings.find(({ level }) => level === 'error').message).toContain('MY_KEY is not set');
  });
});
