import { expect, it } from 'vitest';
import { deskWith, questionsRig } from './study.ts';

const items = [
  { question: 'One?', word: 'fern', rubric: '' },
  { question: 'Two?', word: '', rubric: 'names a tree' },
  { question: 'Three?', word: 'moss', rubric: '' },
];
const checks = [
  { name: 'word', when: 'word', contains: '{{word}}' },
  { name: 'rubric', when: 'rubric', judge: { model: 'judge', prompt: '{{rubric}}: {{reply}}' } },
];

it('applies a check only to the rows that fill its column, and counts only those', async () => {
  const desk = await deskWith(({ model }) => (model === 'judge' ? 'no' : 'A fern.'));
  const { run, scores } = await desk.call('run', {
    rig: desk.write('rig.yaml', questionsRig({ items, checks })),
  });
  expect((await desk.cells(run)).map(({ grade }) => grade.checks)).toEqual([
    { word: 'pass' },
    { rubric: 'fail' },
    { word: 'fail' },
  ]);
  expect(scores[0]).toMatchObject({
    passed: 1,
    of: 3,
    checks: { word: { passed: 1, of: 2 }, rubric: { passed: 0, of: 1 } },
  });
  expect(desk.server.chats.map(({ messages }) => messages[0]?.content)).not.toContain(': A fern.');
});

it('reports a column that the rows lack', async () => {
  const desk = await deskWith(() => '');
  const rig = desk.write('rig.yaml', questionsRig({ items, checks: [{ when: 'wrod', equals: 'x' }] }));
  expect((await desk.call('check', { rig })).findings).toContainEqual(
    expect.objectContaining({ code: 'unknown-column', level: 'error' }),
  );
});

it('refuses rows to which no check applies, as any answer to them would be right', async () => {
  const desk = await deskWith(() => '');
  const rig = desk.write('rig.yaml', questionsRig({ items, checks: checks.slice(1) }));
  expect((await desk.call('check', { rig })).findings).toContainEqual(
    expect.objectContaining({
      code: 'no-check-applies',
      level: 'error',
      message: expect.stringContaining('2 of the rows'),
    }),
  );
});
