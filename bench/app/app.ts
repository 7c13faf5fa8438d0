import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import type { Results } from '../../main/analysis/results.ts';
import type { Summary } from '../../main/protocols/classifier/summarize/summary.ts';
import { launchBrowser } from '../../scripts/chromium.ts';
import type { Benchmark, Figure } from '../harness/benchmark.ts';
import { withRigbook } from '../harness/rigbook.ts';
import { interleave, median, nearlyWorst } from '../harness/rounds.ts';
import { auditStudy, VARIANTS } from '../scale/audit-study.ts';
import { frameTimes, secondsToShow, withApp } from './screen.ts';

const CELLS = 100_000;
const SMALL_CELLS = 1000;

export const benchmark: Benchmark = {
  about: 'a run of 100,000 cells in Chromium, and the app while a classifier runs',
  rounds: 3,
  async run({ folder, rounds, sized }) {
    const browser = await launchBrowser();
    return withRigbook({ folder }, async (rigbook) => {
      const measure = async (cells: number): Promise<Results> => {
        const study = auditStudy(folder, Math.ceil(cells / VARIANTS));
        const { output } = await rigbook.call<Results & Summary>('run', study.rig);
        study.check(output);
        return output;
      };
      const small = await measure(SMALL_CELLS);
      const { large, idle, busy } = await withApp(browser, rigbook, async (page) => {
        const idle = await switchViews(page, small.study, Promise.resolve());
        const measuring = measure(sized(CELLS));
        return { idle, busy: await switchViews(page, small.study, measuring), large: await measuring };
      });
      const { results, cells } = await interleave<'results' | 'cells', Record<string, number>>(rounds, {
        results: () =>
          withApp(browser, rigbook, async (page) => ({
            shown: await secondsToShow(page, `/runs/${large.run}`, '.table'),
          })),
        cells: () => withApp(browser, rigbook, (page) => browseCells(page, large)),
      });
      const seconds = (what: string, value: number | undefined, atMost?: number): Figure => ({
        what,
        unit: 'seconds',
        value: value ?? null,
        target: atMost === undefined ? undefined : { atMost },
      });
      return [
        seconds('Results drawn', results.shown, 1),
        seconds('First cells drawn', cells.shown, 1),
        seconds('All cells read and counted', cells.counted),
        seconds('A frame while scrolling, median', cells.frame, 0.02),
        seconds('A frame while scrolling, 95th percentile', cells.slowFrame, 0.05),
        seconds('Opening a study at rest, median', median(idle)),
        seconds('Opening a study while a classifier runs, median', median(busy)),
        seconds('Opening a study while a classifier runs, 95th percentile', nearlyWorst(busy), 0.2),
      ];
    }).finally(() => browser.close());
  },
};

async function browseCells(page: Page, { run, cells }: Results): Promise<Record<string, number>> {
  const began = performance.now();
  const shown = await secondsToShow(page, `/runs/${run}/cells`, '.cell-row code');
  await page
    .locator('.cell-filters')
    .getByText(`${cells.planned.toLocaleString('en')} cells`)
    .waitFor();
  const counted = (performance.now() - began) / 1000;
  await page.locator('.cell-pane h2').waitFor();
  const frames = await frameTimes(page);
  await page.locator('.cell-row code').first().waitFor();
  assert.ok(
    Number(await page.locator('.cell-row').last().getAttribute('aria-posinset')) > cells.planned / 2,
    'It scrolled',
  );
  return { shown, counted, frame: median(frames), slowFrame: nearlyWorst(frames) };
}

/** Opens a study again and again, at least ten times, for as long as `until` takes. */
async function switchViews(page: Page, study: string, until: Promise<unknown>): Promise<number[]> {
  let ended = false;
  void Promise.allSettled([until]).then(() => (ended = true));
  const times: number[] = [];
  while (!ended || times.length < 10) {
    times.push(await secondsToShow(page, `/study?name=${study}`, '.timeline'));
    await secondsToShow(page, '/notebook', '.task');
    await page.waitForTimeout(300);
  }
  return times;
}
