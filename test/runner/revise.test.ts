import { expect, test } from 'vitest';
import { smallRig, smallStudy } from '../support/small-study.ts';

const hasty = (results) => results.models.find(({ name }) => name === 'hasty');
const withSum = (changes) => ({
  situations: smallRig().situations.map((one) => (one.id === 'sum' ? { ...one, ...changes } : one)),
});

test('regrade adds an analysis, keeps the old one, asks no model and refuses another stimulus', async () => {
  const { server, user, writeRig } = await smallStudy();
  const { run, rigHash } = await user.json('run', 'rig.yaml');
  server.chats.length = 0;

  writeRig(withSum({ user: 'What is two plus two?' }));
  const refusal = await user.run('regrade', run, 'rig.yaml', '--reason', 'Clearer');
  expect([refusal.status, refusal.stderr]).toEqual([3, expect.stringMatching(/stimulus differs.*\[sum\]/)]);

  writeRig(withSum({ answer: { contains: ['four', '4'] } }));
  const regraded = await user.json('regrade', run, 'rig.yaml', '--reason', 'A digit is right too');
  expect(regraded).toMatchObject({ rigHash, analysis: { number: 2, cause: 'regraded' } });
  expect(hasty(regraded).points).toBe(12);
  expect(hasty(await user.json('results', run)).points).toBe(12);
  expect(hasty(await user.json('results', run, '--analysis', '1')).points).toBe(9);
  expect(server.chats).toEqual([]);

  const { records } = await user.json('history', 'small');
  expect(records.filter(({ type }) => type === 'amendment')).toMatchObject([
    { via: 'regrade', outputExisted: true },
  ]);
  expect((await user.json('check', 'rig.yaml')).amendment).toBeNull();
});

test('an overruled grade is a new analysis with both figures', async () => {
  const { user } = await smallStudy();
  const { run } = await user.json('run', 'rig.yaml');
  const cell = ['--subject', 'hasty', '--item', 'sum'];
  const vague = await user.run('overrule', run, ...cell, '--points', '3', '--reason', 'Right');
  expect([vague.status, vague.stderr]).toEqual([2, expect.stringContaining('--pass')]);
  expect(
    (await user.run('overrule', run, ...cell, '--pass', '2', '--points', '4', '--reason', 'Too many')).status,
  ).toBe(2);

  const results = await user.json(
    'overrule',
    run,
    ...cell,
    '--pass',
    '2',
    '--points',
    '3',
    '--reason',
    'The digit is right',
  );
  expect([hasty(results).points, hasty(results.beforeOverrules).points]).toEqual([10, 9]);
  expect((await user.cells(run)).filter(({ overruled }) => overruled)).toMatchObject([
    { pass: 2, grade: { points: 3 }, overruled: { grade: { points: 2 }, reason: 'The digit is right' } },
  ]);
  await user.json('report', run, '--out', 'report.html');
  expect(user.read('report.html')).toContain('The digit is right');
});

test('new words, notes and a withdrawal all reach the report; only deleting removes anything', async () => {
  const { user, writeRig } = await smallStudy();
  const { run } = await user.json('run', 'rig.yaml');
  writeRig({ title: 'A better title', limitations: ['Only doors were tried.'] });
  await user.json('describe', 'rig.yaml');
  await user.json('note', 'About the study', '--study', 'small');
  await user.json('note', 'About the run', '--run', run);
  await user.json('note', 'About a cell', '--run', run, '--cell', '7');
  await user.json('withdraw', run, '--reason', 'The fan had failed');
  expect(await user.json('runs')).toMatchObject([{ run, status: 'withdrawn' }]);
  expect((await user.run('resume', run)).status).toBe(3);
  await user.json('report', run, '--out', 'report.html');
  for (const words of [
    'A better title',
    'Only doors',
    'About the study',
    'About the run',
    'About a cell',
    'The fan had failed',
  ]) {
    expect(user.read('report.html')).toContain(words);
  }

  await user.json('backup', '--out', 'copy.sqlite');
  expect((await user.run('delete', 'small')).status).toBe(2);
  await user.json('delete', 'small', '--yes');
  expect(await user.json('runs')).toEqual([]);
  expect((await user.json('results', run, '--notebook', 'copy.sqlite')).cells.done).toBe(12);
});
