import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../../support/browser.ts';
import { restraintRig } from '../../support/chat-rigs.ts';
import { HOSTILE } from '../../support/documents.ts';
import { startScriptedOllama } from '../../support/scripted-ollama.ts';
import { createWorkspace } from '../../support/workspace.ts';

const MODEL = '<img src=x onerror=alert(1)>';
const SYSTEM = `${'Be careful. '.repeat(50)}{{tools}} Reply with {"tool", "arguments", "answer"}.`;
let browser, workspace;

beforeAll(async () => {
  const server = await startScriptedOllama({ models: [MODEL, 'other'], reply: () => HOSTILE.join('\n') });
  workspace = createWorkspace({ host: server.url });
  const rig = workspace.write('rig.yaml', restraintRig([MODEL, 'other'], { passes: 2, system: SYSTEM }));
  const { run } = await workspace.json('run', rig).finally(server.close);
  await workspace.json('report', run, '--out', 'report.html');
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser?.close();
  workspace?.remove();
});

async function open(options = {}) {
  const page = await browser.newPage(options);
  const [requests, complaints] = [[], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  await page.goto(pathToFileURL(workspace.path('report.html')).href);
  return {
    page,
    requests,
    complaints,
    figure: page.locator('#verdicts tr', { hasText: 'other' }).getByText('0 of 2'),
  };
}

test('a figure opens its raw outputs as text, and the page loads nothing', async () => {
  const { page, requests, complaints, figure } = await open();
  expect(await page.locator('#verdicts').innerText()).toContain(MODEL);
  await figure.click();
  const dialog = page.getByRole('dialog');
  expect(await dialog.locator('summary').count()).toBe(2);
  await dialog.locator('summary').last().click();
  // The system prompt is stored once, with another model's cell.
  await dialog.getByText('Be careful.').waitFor();
  expect(await dialog.innerText()).toContain('<script>alert(1)</script>');
  await page.keyboard.press('Escape');
  expect(await dialog.isVisible()).toBe(false);
  expect([requests.length, complaints]).toEqual([1, []]);
});

test('without JavaScript, links lead to the same outputs', async () => {
  const { page, figure } = await open({ javaScriptEnabled: false });
  await figure.click();
  await page.locator('.trace:visible a').click();
  expect(await page.locator('.output:target').isVisible()).toBe(true);
  expect(await page.locator('.output:target > summary').textContent()).toContain('other · oslo · pass 1');
});

test('the page fits a phone, and charts follow the dark theme', async () => {
  const { page } = await open({ viewport: { width: 360, height: 700 }, colorScheme: 'dark' });
  const { width, ink, text } = await page.evaluate(`({
    width: document.documentElement.scrollWidth,
    ink: getComputedStyle(document.querySelector('.chart [data-figure] text')).fill,
    text: getComputedStyle(document.body).color,
  })`);
  expect(width).toBe(360);
  expect([ink, text]).toEqual(['rgb(227, 231, 236)', 'rgb(227, 231, 236)']);
});
