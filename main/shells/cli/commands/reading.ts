import { Option } from 'commander';
import type { InputOf } from '../../../api/index.ts';
import type { CellKey } from '../../../base/cells.ts';
import { shortId } from '../../../base/short-id.ts';
import type { Block } from '../../../document/blocks.ts';
import type { Locale } from '../../../document/locale.ts';
import { RUN_STATUSES } from '../../../document/terms.ts';
import { jsonLine } from '../draw.ts';
import { historyBlocks, minute } from '../history.ts';
import { printResults, type ResultOptions } from '../results.ts';
import { collect, wholeNumber, type Cli, type Terminal } from '../terminal.ts';

interface CellFlags {
  subject?: string[];
  source?: string[];
  item?: string[];
  variant?: string[];
  status?: InputOf<'cells'>['statuses'];
  raw?: boolean;
  seen?: boolean;
  failed?: boolean;
  table?: boolean;
}

export function registerReading({ program, terminal }: Cli): void {
  program
    .command('runs')
    .description('list the runs, newest first')
    .option('--study <name>', 'only those of this study')
    .action(async ({ study }: { study?: string }) => {
      const { locale } = terminal();
      const runs = await terminal().call('runs', { study });
      const rows = runs.map((run) => [
        shortId(run.run),
        run.study,
        locale.say(...RUN_STATUSES[run.status]),
        minute(run.startedAt),
        run.machine,
      ]);
      await terminal().print(runs, () =>
        study !== undefined && runs.length === 0
          ? locale.say(
              `This notebook has no run of "${study}".`,
              `Dieses Laborbuch hat keinen Lauf von „${study}“.`,
            )
          : listing(
              locale.say(
                ['Run', 'Study', 'Status', 'Started (UTC)', 'Machine'],
                ['Lauf', 'Studie', 'Status', 'Beginn (UTC)', 'Rechner'],
              ),
              rows,
              locale,
            ),
      );
    });

  program
    .command('studies')
    .description('list the studies')
    .action(async () => {
      const { locale } = terminal();
      const studies = await terminal().call('studies', {});
      const rows = studies.map((one) => [
        one.study,
        one.kind ?? '',
        String(one.runs.length),
        minute(one.changedAt),
        one.title,
      ]);
      await terminal().print(studies, () =>
        listing(
          locale.say(
            ['Study', 'Kind', 'Runs', 'Changed (UTC)', 'Title'],
            ['Studie', 'Art', 'Läufe', 'Geändert (UTC)', 'Titel'],
          ),
          rows,
          locale,
        ),
      );
    });

  program
    .command('history')
    .description("a study's smoke tests, amendments, runs, analyses and notes")
    .argument('<study>')
    .action(async (study: string) => {
      const history = await terminal().call('study', { study });
      await terminal().print(history, () => historyBlocks(history, terminal().locale));
    });

  program
    .command('results')
    .description("a run's figures, under its newest analysis")
    .argument('<run>')
    .option('--all', 'print every table')
    .option('--all-pairs', 'with --json, list every pair of subjects, even past 5,000')
    .option('--as-recorded', 'the stored figures, without the corrections of a newer release')
    .option('--join', "add the runs that measured the study's other subjects on this machine")
    .addOption(
      new Option('--analysis <number>', 'an earlier analysis').argParser(wholeNumber).conflicts('join'),
    )
    .action(async (run: string, options: ResultOptions) => {
      const { analysis, asRecorded, join, allPairs } = options;
      await printResults(
        terminal(),
        await terminal().call('results', { run, analysis, asRecorded, join, allPairs }),
        options,
      );
    });

  program
    .command('cells')
    .description("a run's cells as JSON Lines; each filter is repeatable")
    .argument('<run>')
    .option('--subject <name>', 'only this subject', collect)
    .option('--source <name>', 'only this source', collect)
    .option('--item <id>', 'only this situation or row', collect)
    .option('--variant <name>', 'only this variant', collect)
    .option('--status <status>', 'only done, truncated, error or missing cells', collect)
    .option('--failed', 'only cells that were graded and not passed')
    .addOption(
      new Option('--table', 'a table to read, with each verdict and the start of each output').conflicts([
        'raw',
        'seen',
      ]),
    )
    .option('--raw', "add every attempt's request and response")
    .option('--seen', 'add the text that reached the model: after every cut, or in its chat template')
    .action(
      async (
        run: string,
        { subject, source, item, variant, status, raw, seen, failed, table }: CellFlags,
      ) => {
        const filter = {
          subjects: subject,
          sources: source,
          items: item,
          variants: variant,
          statuses: status,
          failed,
        };
        if (table) return printTable(terminal(), { run, ...filter });
        if (seen) return printAsSeen(terminal(), { run, raw, ...filter });
        for (const cell of await terminal().call('cells', { run, raw, ...filter })) {
          if (!(await terminal().printLine(jsonLine(cell)))) break;
        }
      },
    );
}

async function printTable({ call, print, locale }: Terminal, input: InputOf<'cellGlances'>): Promise<void> {
  const { say } = locale;
  const cells = [...(await call('cellGlances', { ...input, lang: locale.lang }))];
  const keys: [keyof CellKey, string][] = [
    ['subject', say('Subject', 'Prüfling')],
    ['source', say('Source', 'Quelle')],
    ['item', say('Item', 'Aufgabe')],
    ['variant', say('Variant', 'Variante')],
    ['pass', say('Pass', 'Durchgang')],
  ];
  const shown = keys.filter(
    ([key]) => key === 'subject' || key === 'item' || cells.some((cell) => cell[key] !== cells[0]?.[key]),
  );
  const titles = [...shown.map(([, title]) => title), say('Verdict', 'Urteil'), say('Output', 'Ausgabe')];
  const rows = cells.map((cell) => [...shown.map(([key]) => String(cell[key])), cell.verdict, cell.output]);
  await print(cells, () =>
    rows.length > 0 ? listing(titles, rows, locale) : say('No cell matches.', 'Keine Zelle passt dazu.'),
  );
}

async function printAsSeen(terminal: Terminal, input: InputOf<'cellsAsSeen'>): Promise<void> {
  const told = new Set<string>();
  for await (const cell of await terminal.call('cellsAsSeen', input)) {
    const reason = cell.seen === null ? cell.seenReason : cell.renderedReason;
    if (reason !== undefined && !told.has(cell.subject)) {
      told.add(cell.subject);
      terminal.tell(`What ${cell.subject} saw cannot be shown. ${reason}`);
    }
    if (!(await terminal.printLine(jsonLine(cell)))) break;
  }
}

function listing(titles: string[], rows: string[][], { say }: Locale): Block[] | string {
  if (rows.length === 0)
    return say(
      'This notebook has none yet. Try `rigbook demo`.',
      'Dieses Laborbuch hat noch keine. Probieren Sie `rigbook demo`.',
    );
  return [{ type: 'table', id: 'listing', caption: '', columns: titles.map((title) => ({ title })), rows }];
}
