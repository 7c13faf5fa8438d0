import { appendFileSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openApp, seriousFindings, serveWorkspace } from '../support/browser.ts';
import { createWorkspace } from '../support/workspace.ts';
import { editorOf } from './editor-session.ts';
import { useSession } from './session.ts';

const app = useSession(createWorkspace);
const editor = editorOf(app);
const open = (rig, line = '') => app.go(`/edit?${new URLSearchParams({ rig, line })}`);
const activeLine = () => app.page.locator('.cm-activeLine').innerText();
const soon = (read) => expect.poll(read, { timeout: 60_000 });

test('without Ollama a study can still be made, and a typo in the YAML shows at its line', async () => {
  await editor.create('Determinism');
  await editor.yaml().getByText('passes', { exact: true }).click();
  await app.page.keyboard.press('End');
  await app.page.keyboard.type('\nsystm: [');
  await app.sees('The forms wait until the YAML can be read.');
  await app.page.keyboard.press('Backspace');
  await app.page.keyboard.type('Be brief.');
  await editor.checked('Unknown key "systm".');
  expect(await app.page.getByRole('button', { name: /run smoke test/ }).isDisabled()).toBe(true);
  await editor.tab('Models');
  await app.sees('Ollama is not reachable.');
  await app.button('Line 11').click();
  expect(await activeLine()).toBe('systm: Be brief.');
  expect(await app.page.locator('.cm-lintRange-error').allInnerTexts()).toEqual(['systm: Be brief.']);
  await app.inspect('editor-error');

  for (let left = 'systm: '.length; left > 0; left--) await app.page.keyboard.press('Delete');
  await app.page.keyboard.type('sy');
  await app.page.getByRole('option', { name: 'system' }).click();
  await editor.tab('Prompts');
  expect(await editor.field('System prompt for all').inputValue()).toBe('Be brief.');
});

test('an edit in a form can be undone', async () => {
  await editor.tab('Repeats');
  await editor.field('Cold: reloaded each time').uncheck();
  await editor.yaml().getByText('starts: [warm] # cold reloads').waitFor();
  await app.inspect('editor-repeats');
  await app.button('Undo').click();
  expect(await editor.field('Cold: reloaded each time').isChecked()).toBe(true);
});

test('unsaved edits survive the end of the server and the browser', async () => {
  const rig = editor.file();
  await editor.tab('Study');
  await editor.fill('Question', 'Is it the cache?');
  await soon(async () => (await app.server.call('editRig', { rig })).draft?.text).toContain(
    'Is it the cache?',
  );
  await app.close();
  await app.server.close('SIGKILL');
  expect(readFileSync(rig, 'utf8')).not.toContain('Is it the cache?');

  app.server = await serveWorkspace(app.workspace);
  Object.assign(app, await openApp(app.browser, app.server));
  await open(rig);
  expect(await editor.field('Question').inputValue()).toBe('Is it the cache?');
  await app.sees('Unsaved edits');
});

test('a file that changed meanwhile is replaced only after a look at the difference', async () => {
  appendFileSync(editor.file(), '# from another editor\n');
  await app.page.keyboard.press('Control+s');
  await app.sees('The file changed on disk');
  expect(readFileSync(editor.file(), 'utf8')).toContain('# from another editor');
  await app.button('Keep my edits…').click();
  expect(await app.page.locator('dialog del').innerText()).toContain('# from another editor');
  await app.inspect('editor-conflict');
  await app.submit();
  expect((await editor.save()).rig).toMatchObject({ question: 'Is it the cache?', system: 'Be brief.' });
});

test('without edits of its own, the editor follows the file', async () => {
  appendFileSync(editor.file(), 'authors: [Someone Else]\n');
  await soon(() => editor.field('Authors').inputValue()).toBe('Someone Else');
});

test.each(['Quick screen', 'Audit on your own data'])(
  'whatever can be added to “%s” opens its form',
  async (template) => {
    await editor.create(template);
    const tabs = app.page.getByRole('group', { name: 'Parts of the rig' }).getByRole('button');
    for (const tab of await tabs.all()) {
      await tab.click();
      // TS-Bench would be downloaded.
      const adders = app.page.locator('.form-actions:not(.item-body *) > button', { hasNotText: 'TS-Bench' });
      for (const add of await adders.all()) {
        const isSetup = (await tab.innerText()).startsWith('Setups');
        const added = isSetup
          ? app.page.getByLabel(/^Factor /)
          : app.page.locator('.item-toggle:not(.item-body *)');
        const before = await added.count();
        await add.click();
        if (!isSetup) await app.page.locator('.item-body :focus').waitFor();
        await soon(() => added.count()).toBe(before + 1);
      }
      expect(await seriousFindings(app.page)).toEqual([]);
    }
  },
);

test("a finding's link opens its line and its form, in German too", async () => {
  const { rig } = await app.server.call('newRig', {
    template: 'restraint-de',
    folder: app.workspace.path('de'),
  });
  const lines = readFileSync(rig, 'utf8').split('\n');
  const line = lines.findIndex((text) => text.includes('ask:'));
  await app.server.call('setPreferences', { lang: 'de' });
  await open(rig, line + 1);
  expect(await editor.field('Das richtige Verhalten').inputValue()).toBe('ask');
  expect(await activeLine()).toBe(lines[line]);
  await editor.checked(/Gültig/);
  await app.inspect('editor-german');
  await app.server.call('setPreferences', { lang: 'en' });
});

test('another kind of file is not opened', async () => {
  await open(app.workspace.write('compose.yaml', 'password: hunter2\n'));
  await app.sees('This is not a rig.');
  expect(await app.page.content()).not.toContain('hunter2');
});
