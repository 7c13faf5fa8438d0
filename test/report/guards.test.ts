import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { deskWith, questionsRig, rightly } from '../protocols/questions/study.ts';

test('a report does not replace a draft', async () => {
  const desk = await deskWith(rightly);
  const { run } = await desk.measure(questionsRig());
  const draft = '---\nruns: []\n---\nMy own words.\n';
  const out = desk.write('article.md', draft);
  await expect(desk.call('report', { runs: [run], out })).rejects.toThrow('source of an article');
  expect(readFileSync(out, 'utf8')).toBe(draft);
});
