// Measures the demo in an empty notebook and pictures its results: npm run screenshot
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { callHandler, createContext } from '../main/api/index.ts';
import { packagePath } from '../main/install/layout.ts';
import { startServer } from '../main/shells/server/server.ts';
import { launchBrowser } from './chromium.ts';

const home = mkdtempSync(join(tmpdir(), 'rigbook-screenshot-'));
const context = createContext({
  env: { ...process.env, RIGBOOK_HOME: home, OLLAMA_HOST: process.env.OLLAMA_HOST ?? 'none://' },
  machine: 'workstation',
});
const [server, browser] = await Promise.all([startServer({ context }), launchBrowser()]);
try {
  await callHandler('demo', {}, context);
  const page = await browser.newPage({
    viewport: { width: 1280, height: 860 },
    deviceScaleFactor: 1.5,
    locale: 'en-GB',
  });
  await page.goto(server.url);
  await page.getByText('Cores').waitFor();
  await page.locator('svg.chart').first().waitFor();
  const path = packagePath('docs/screenshot.png');
  await page.screenshot({ path });
  console.log(`Wrote ${path}`);
} finally {
  await Promise.all([browser.close(), server.close()]);
  context.close();
  rmSync(home, { recursive: true, force: true });
}
