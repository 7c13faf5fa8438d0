// Times the built app in Chromium on a run of 100,000 cells, beside one of 1,000: npm run bench:app
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Page } from 'playwright-core';
import { at } from '../main/base/lists.ts';
import { packagePath } from '../main/install/layout.ts';
import { launchBrowser } from '../scripts/chromium.ts';

const VARIANTS = ['lower', 'snake', 'pascal'];
const folder = mkdtempSync(join(tmpdir(), 'rigbook-bench-'));
const env = { ...process.env, RIGBOOK_HOME: join(folder, 'home'), OLLAMA_HOST: 'none://' };
const rigbook = (...args: string[]): ReturnType<typeof spawn> & { stdout: NodeJS.ReadableStream } =>
  spawn(process.execPath, [packagePath('out/main/cli.js'), ...args, '--json'], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });

/** The demo's rows, each made distinct, before the demo's real ONNX model. */
function writeRig(study: string, cells: number): string {
  const demo = readFileSync(packagePath('resources/demo/office.jsonl'), 'utf8').trim().split('\n');
  const rows = Array.from({ length: cells / (VARIANTS.length + 1) }, (_, index) => {
    const row = JSON.parse(at(demo, index % demo.length)) as { request: string };
    return JSON.stringify({ ...row, id: `row-${index}`, request: `${index} ${row.request}` });
  });
  writeFileSync(join(folder, `${study}.jsonl`), rows.join('\n'));
  const input = ['request', 'action'].map((field) => ({ field, budget: 48 }));
  const subjects = [
    { name: 'guard', onnx: { model: packagePath('resources/demo/trained-on-names'), input } },
  ];
  const data = [{ source: study, files: [`${study}.jsonl`] }];
  const rig = join(folder, `${study}.yaml`);
  writeFileSync(
    rig,
    JSON.stringify({ rigbook: 1, kind: 'classifier', study, data, variants: VARIANTS, subjects }),
  );
  return rig;
}

async function measure(rig: string): Promise<string> {
  const printed = await text(rigbook('run', rig).stdout);
  const { run, status } = JSON.parse(printed) as { run: string; status?: string };
  if (status !== 'complete') throw new Error(printed);
  return run;
}

/** With a fresh server each time, so that nothing is answered from its memory. */
async function withApp<T>(use: (page: Page) => Promise<T>): Promise<T> {
  const server = rigbook('serve');
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: 'en-GB' });
  try {
    const { url } = JSON.parse(String(await once(server.stdout, 'data'))) as { url: string };
    await page.goto(Object.assign(new URL(url), { pathname: '/notebook' }).href);
    await page.getByRole('heading', { name: 'Notebook' }).waitFor();
    return await use(page);
  } finally {
    await page.close();
    server.kill();
  }
}

/** Milliseconds, on the page's own clock, from following a link until `selector` is drawn. */
function timeToShow(page: Page, address: string, selector: string): Promise<number> {
  return page.evaluate(`(async () => {
    const start = performance.now();
    history.pushState(null, '', ${JSON.stringify(address)});
    do await new Promise(requestAnimationFrame); while (!document.querySelector(${JSON.stringify(selector)}));
    return Math.round(performance.now() - start);
  })()`);
}

/** The time between frames while the list scrolls by ten rows a frame. */
function frameTimes(page: Page): Promise<number[]> {
  return page.evaluate(`(async () => {
    const [list, times] = [document.querySelector('.cell-list'), []];
    list.scrollTop = Math.max(0, list.scrollHeight / 2 - 23000);
    for (let last = await new Promise(requestAnimationFrame); times.length < 100; ) {
      list.scrollTop += 460;
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  })()`);
}

function spread(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  return [0.5, 0.95]
    .map((share) => at(sorted, Math.floor(share * (sorted.length - 1))).toFixed(0))
    .join(' / ');
}

async function timeRun(run: string): Promise<Record<string, number | string>> {
  const results = await withApp((page) => timeToShow(page, `/runs/${run}`, '.table'));
  return withApp(async (page) => {
    const first = await timeToShow(page, `/runs/${run}/cells`, '.cell-row code');
    await page
      .locator('.cell-filters')
      .getByText(/\d cells/)
      .waitFor();
    await page.locator('.cell-pane h2').waitFor();
    const counted = await page.evaluate<number>(
      'performance.getEntriesByType("resource").filter(({name}) => name.endsWith("/cellPage")).map((one, _, all) => Math.round(one.responseEnd - all[0].startTime)).at(-1)',
    );
    const frames = spread(await frameTimes(page));
    return {
      'results shown (ms)': results,
      'first cells shown (ms)': first,
      'all cells read (ms)': counted,
      'frame while scrolling (median / p95 ms)': frames,
    };
  });
}

/** Opens a study again and again, at least ten times, for as long as `until` takes. */
async function switchViews(page: Page, until: Promise<unknown>): Promise<number[]> {
  let ended = false;
  until.then(
    () => (ended = true),
    () => (ended = true),
  );
  const times: number[] = [];
  while (!ended || times.length < 10) {
    times.push(await timeToShow(page, '/study?name=small', '.timeline'));
    await timeToShow(page, '/notebook', '.task');
    await page.waitForTimeout(300);
  }
  return times;
}

const browser = await launchBrowser();
try {
  const small = await measure(writeRig('small', 1000));
  const { large, idle, busy } = await withApp(async (page) => {
    const idle = await switchViews(page, Promise.resolve());
    const measuring = measure(writeRig('large', 100_000));
    return { idle, busy: await switchViews(page, measuring), large: await measuring };
  });
  console.table({ '1,000 cells': await timeRun(small), '100,000 cells': await timeRun(large) });
  console.log(
    `Opening a study (median / p95 ms): ${spread(idle)} at rest, ${spread(busy)} while a classifier runs.`,
  );
} finally {
  await browser.close();
  rmSync(folder, { recursive: true, force: true });
}
