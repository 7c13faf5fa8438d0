import { basename } from 'node:path';
import { Option, type Command } from 'commander';
import type { InputOf, OutputOf } from '../../../api/index.ts';
import { type Cli } from '../terminal.ts';

type Flags = InputOf<'method'>;

const FORMATS = ['html', 'md', 'pdf', 'latex', 'csv'] satisfies Flags['format'][];

export function registerReports({ program, terminal }: Cli): void {
  const print = (written: OutputOf<'report'>): Promise<void> => {
    written.warnings.forEach(terminal().tell);
    return terminal().print(written, () => textOf(written));
  };

  withDestination(program.command('report'))
    .description('write the "How I measure" report; several runs get a column per machine')
    .argument('<run...>')
    .option('--withhold-rows', 'leave out the rows of data sets, which may be licensed')
    .action(async (runs: string[], { withholdRows, ...flags }: Flags & { withholdRows?: boolean }) => {
      await print(
        await terminal().call('report', {
          runs,
          withhold: withholdRows,
          ...flags,
          lang: terminal().locale.lang,
        }),
      );
    });

  withDestination(program.command('method'))
    .description('write the standing "How I measure" page of the whole notebook')
    .action(async (flags: Flags) => {
      await print(await terminal().call('method', { ...flags, lang: terminal().locale.lang }));
    });
}

function textOf({ out, format, files, stray }: OutputOf<'report'>): string {
  const others = files.filter((file) => file !== out).length;
  if (others === 0) return `Wrote ${out}`;
  const wrote = `Wrote ${out} (${format === 'csv' ? 'tables' : 'figures beside it'}: ${others})`;
  if (stray.length === 0) return wrote;
  const warning =
    'These lie among them and are no part of this report. Remove them before you publish the folder:';
  return [wrote, warning, ...stray.map((file) => `  ${basename(file)}`)].join('\n');
}

function withDestination(command: Command): Command {
  return command
    .requiredOption('--out <path>', 'the file to write; for csv a folder, unless it ends in .csv')
    .addOption(new Option('--format <format>', 'default: by the extension of --out').choices(FORMATS));
}
