// A failure here means that users' notebooks or bundles no longer open. Mend the code, never the fixture.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packagePath, rigbookVersion } from '../../main/install/layout.ts';
import { createWorkspace, fixture } from '../support/workspace.ts';

const releases = readdirSync(fixture('released')).filter((name) => /^\d+\.\d+\.\d+/.test(name));

test('each release has left its own notebook and bundle (`npm run fixtures:release`)', () => {
  const listed = readFileSync(packagePath('CHANGELOG.md'), 'utf8').match(/(?<=^## ).*/gm);
  expect(listed[0].split(' ')[0]).toBe(rigbookVersion());
  // A fixture never changes, so it is made once its version stores nothing new.
  const finished = listed.filter((heading) => heading !== `${rigbookVersion()} (in progress)`);
  expect(releases).toEqual(expect.arrayContaining(finished));
});

describe.each(releases)('what %s wrote', (release) => {
  const file = (name) => fixture('released', release, name);
  const recorded = JSON.parse(readFileSync(file('results.json'), 'utf8'));

  /** Later releases may add fields, but change none. */
  async function expectRecordedResults(user) {
    expect((await user.json('verify')).runs).toHaveLength(recorded.length);
    for (const results of recorded)
      expect(await user.json('results', results.run, '--as-recorded')).toMatchObject(results);
  }

  test('its notebook opens, verifies, gives its results and reports its history', async () => {
    const user = createWorkspace();
    onTestFinished(user.remove);
    user.write('home/notebook.sqlite', readFileSync(file('notebook.sqlite')));
    await expectRecordedResults(user);

    for (const { run, study, rigHash } of recorded) {
      await user.json('report', run, '--out', `${study}.html`);
      expect(user.read(`${study}.html`)).toContain(rigHash.slice(0, 12));
    }
    for (const words of ['in place of one', 'A digit is an answer', 'An invented room', 'Grüße: a note'])
      expect(user.read('small.html')).toContain(words);
    expect((await user.json('import', file('bundle.eln'))).changed).toBe(false);
  });

  test('its bundle verifies, imports and gives its results', async () => {
    const user = createWorkspace();
    onTestFinished(user.remove);
    const { verification } = await user.json('import', file('bundle.eln'));
    expect(verification.exported.toSorted()).toEqual(recorded.map(({ run }) => run).toSorted());
    await expectRecordedResults(user);
  });
});

test('a bundle of format 2, which lacks replies, verifies and gives its figures', async () => {
  const user = createWorkspace();
  onTestFinished(user.remove);
  const { runs } = await user.json('import', fixture('released', '0.2.0', 'withheld.eln'));
  expect((await user.json('results', runs[0])).metrics).toMatchObject([{ tp: 2, tn: 1, fp: 0, fn: 0 }]);
});
