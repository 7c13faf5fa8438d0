import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { downloadOf } from '../support/browser.ts';

/** What a user does in the editor, for a session of `useSession`. */
export function editorOf(app) {
  const file = () => new URL(app.page.url()).searchParams.get('rig');
  const editor = {
    file,
    field: (label) => app.page.getByLabel(label, { exact: true }),
    /** Types into a field and leaves it. */
    async fill(label, text) {
      await editor.field(label).fill(text);
      await editor.field(label).blur();
    },
    tab: (name) => app.page.locator('.editor-tabs').getByRole('button', { name }).click(),
    open: (name) =>
      app.page
        .locator('.item-toggle', { has: app.page.getByText(name, { exact: true }) })
        .first()
        .click(),
    yaml: () => app.page.getByRole('textbox', { name: 'The rig as YAML' }),
    /** Resolves once the check of the current text says this. */
    checked: (words) => app.page.locator('.remarks[aria-busy=false]').getByText(words).first().waitFor(),
    async save() {
      await app.page.keyboard.press('Control+s');
      await app.page.locator('.page-bar').getByText('Saved', { exact: true }).waitFor();
      const text = readFileSync(file(), 'utf8');
      return { text, rig: parse(text) };
    },
    async create(template) {
      await app.go('/new');
      await app.page.getByRole('radio', { name: template }).check();
      await app.button('Create study').click();
      await editor.checked(/Valid/);
    },
    /** From the editor's smoke test to the exported HTML. */
    async measureAndExport() {
      await app.page.getByRole('button', { name: /run smoke test/i }).click();
      await app.sees('The smoke test passed.');
      await app.button('Lock and measure…').click();
      await app.submit();
      await app.page.locator('.page-bar').getByText('Complete', { exact: true }).waitFor();
      await app.link('Report').first().click();
      await app.button('Full').click();
      return (await downloadOf(app.page, () => app.button('Export').click())).bytes.toString();
    },
  };
  return editor;
}
