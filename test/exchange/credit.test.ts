import { expect, onTestFinished, test } from 'vitest';
import { createDesk, editBundle } from '../support/bundles.ts';
import { startScriptedOllama } from '../support/scripted-ollama.ts';
import { smallReply, smallRig } from '../support/small-study.ts';

const wordsOf = (name) => ({ title: `Title of ${name}`, authors: [name], prose: `Prose of ${name}` });
const rigOf = (name, changes) => JSON.stringify(smallRig({ ...wordsOf(name), ...changes }));

async function twoAuthors() {
  const server = await startScriptedOllama({ models: ['careful', 'hasty'], reply: smallReply });
  const [kim, lou] = ['kims-box', 'lous-box'].map((machine) => createDesk({ host: server.url, machine }));
  onTestFinished(async () => {
    await server.close();
    kim.remove();
    lou.remove();
  });
  const mine = (await kim.measure(rigOf('Kim'))).run;
  const theirs = (await lou.measure(rigOf('Lou'))).run;
  const report = async (desk, ...runs) => {
    await desk.call('report', { runs, out: desk.path('report.md') });
    return desk.read('report.md');
  };
  return { kim, lou, mine, theirs, report };
}

test("each run keeps its author's words, through an import and a later description", async () => {
  const { kim, lou, mine, theirs, report } = await twoAuthors();
  await kim.call('import', { file: await lou.bundle(theirs) });
  expect(await report(kim, mine)).toMatch(/^# Title of Kim[^]*Prose of Kim[^]*Cite as:\*\* Kim/);
  expect(await report(kim, mine)).not.toContain('Lou');
  expect(await report(kim, mine, theirs)).toMatch(/^# Title of Kim[^]*was measured by Lou/);
  await kim.call('describe', { rig: kim.write('rig.yaml', rigOf('Kim', { title: 'Better' })) });
  expect(await report(kim, mine)).toMatch(/^# Better/);
  expect(await report(kim, theirs)).toMatch(/^# Title of Lou/);
  expect((await kim.call('studies'))[0].title).toBe('Better');

  await kim.call('method', { out: kim.path('method.md') });
  const [own, imported] = kim.read('method.md').split('## Imported work');
  expect(own).toMatch(/Kim · 1 study, 1 run[^]*kims-box[^]*Better/);
  expect(own).not.toMatch(/lou/i);
  expect(imported).toMatch(/Title of Lou[^]*By:\*\* Lou/);
});

test('a bundle that claims my run changes none of its words', async () => {
  const { kim, lou, mine, theirs, report } = await twoAuthors();
  const bundle = await editBundle(await lou.bundle(theirs));
  bundle.editRecords((records) => records.push({ ...records[0], runs: [mine] }));
  await kim.call('import', { file: await bundle.save(lou.path('claim.eln')) });
  expect(await report(kim, mine)).toMatch(/^# Title of Kim/);
});

test('a reproduction says whose run it repeats, and is credited only to the author given', async () => {
  const { kim, lou, mine, theirs, report } = await twoAuthors();
  const file = await lou.bundle(theirs);
  const credited = await kim.call('reproduce', { file, authors: ['Kim'] });
  const nameless = await kim.call('reproduce', { file });
  expect((await kim.call('results', { run: credited.run })).reproduces).toBe(theirs);
  const text = await report(kim, credited.run);
  expect(text).toMatch(
    /\nKim · [^]*repeats run \w+ by Lou.*identical replies in 12 of 12[^]*Cite as:\*\* Kim/,
  );
  expect(text).not.toContain('Prose of Lou');
  expect(await report(kim, nameless.run)).toMatch(/\nHow I measure · [^]*Cite as:\*\* Title of Lou/);
  expect(await report(kim, mine)).toMatch(/^# Title of Kim/);

  await lou.call('import', { file: await kim.bundle(credited.run) });
  expect(await report(lou, theirs)).toMatch(/\nLou · [^]*Prose of Lou/);
  expect(await report(lou, credited.run)).toMatch(/\nKim · /);
});
