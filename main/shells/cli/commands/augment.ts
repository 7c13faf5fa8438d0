import type { InputOf } from '../../../api/index.ts';
import { pairs, wholeNumber, type Cli } from '../terminal.ts';

type Options = Omit<InputOf<'augment'>, 'files' | 'columns'> & { column?: Record<string, string> };

export function registerAugment({ program, terminal }: Cli): void {
  program
    .command('augment')
    .description('write training data with tool names varied blind to the label')
    .argument('<file...>')
    .requiredOption('--out <file>', 'a .csv, .tsv, .json or .jsonl file')
    .option(
      '--column <field=column>',
      'the column that holds a field, such as tool=name',
      pairs('tool=name', { needsValue: true }),
    )
    .option('--sheet <name>', 'the sheet of a workbook')
    .option('--encoding <label>', 'of text files that are not Unicode, such as windows-1252')
    .option('--variant <name>', 'a name style, lower, or mixed (the default)')
    .option('--copies <n>', 'how often each row is written (default: 1)', wholeNumber)
    .option('--seed <n>', 'for mixed and opaque names (default: 1)', wholeNumber)
    .option('--rename-request', 'rename tools in the request too')
    .action(async (files: string[], { column, ...options }: Options) => {
      const { call, print, tell, locale } = terminal();
      const made = await call('augment', { files, columns: column, ...options });
      if (made.changed === 0) tell('No name changed. Check --column and --variant.');
      await print(made, () =>
        locale.say(
          `Wrote ${made.written} rows to ${made.out}; names changed in ${made.changed}.`,
          `${made.written} Zeilen nach ${made.out} geschrieben; Namen geändert in ${made.changed}.`,
        ),
      );
    });
}
