import type { OutputOf } from '../../api/index.ts';
import { RigbookError } from '../../base/errors.ts';
import { shortId } from '../../base/short-id.ts';
import type { Block } from '../../document/blocks.ts';
import { createLocale, type Language } from '../../document/locale.ts';
import type { Terminal } from './terminal.ts';

type Results = OutputOf<'results'>;

export interface ResultOptions {
  lang?: Language;
  analysis?: number;
  asRecorded?: boolean;
  join?: boolean;
  /** Every table, not only the overview. */
  all?: boolean;
  /** Blocks to print below. */
  after?: Block[];
}

export function printResults(
  terminal: Terminal,
  results: Results,
  options: ResultOptions = {},
): Promise<void> {
  return terminal.print(results, async () => {
    const { lang, analysis, asRecorded, join, all, after = [] } = options;
    const shown = await terminal.call('presentation', { run: results.run, lang, analysis, asRecorded, join });
    const { integer } = createLocale('en');
    const { planned, done, truncated, errors } = results.cells;
    const facts: [string, string][] = [
      ['Run', `${shown.runs.map(shortId).join(', ')} (${results.status}) on ${results.machine}`],
      [
        'Cells',
        `${integer(done)} of ${integer(planned)} done, ${integer(truncated)} truncated, ${integer(errors)} errors`,
      ],
      ...results.changedSince.map(({ subject, what, before, after: now }): [string, string] => [
        'Changed',
        `${subject === null ? '' : `${subject}: `}${what} ${before ?? 'none'} → ${now ?? 'none'}`,
      ]),
    ];
    const blocks: Block[] = [
      { type: 'paragraph', text: shown.headline },
      ...shown.overview,
      ...(all ? shown.details : []),
      { type: 'facts', items: facts },
      ...after,
    ];
    return [{ type: 'section', id: 'results', title: shown.title, blocks }];
  });
}

/** Runs a measuring handler. A run that ends unfinished still shows what it has, before the error. */
export async function measuring<T extends Results>(
  terminal: Terminal,
  measure: () => Promise<T>,
): Promise<T> {
  terminal.stopGently();
  try {
    return await measure();
  } catch (error) {
    const hasResults = error instanceof RigbookError && 'run' in error.data && 'cells' in error.data;
    if (hasResults && !terminal.options.json) await printResults(terminal, error.data as Results);
    throw error;
  }
}
