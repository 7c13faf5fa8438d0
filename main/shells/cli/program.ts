import { Command, CommanderError, Option } from 'commander';
import { EXIT_STATUS } from '../../base/errors.ts';
import { rigbookVersion } from '../../install/layout.ts';
import { registerApp } from './commands/app.ts';
import { registerAugment } from './commands/augment.ts';
import { registerExchange } from './commands/exchange.ts';
import { registerMeasuring } from './commands/measuring.ts';
import { registerReading } from './commands/reading.ts';
import { registerReports } from './commands/reports.ts';
import { registerRevisions } from './commands/revisions.ts';
import { registerRigs } from './commands/rigs.ts';
import { reportFailure } from './failure.ts';
import { openTerminal, type Cli, type GlobalOptions, type Terminal } from './terminal.ts';

const COMMAND_GROUPS: readonly ((cli: Cli) => void)[] = [
  registerApp,
  registerRigs,
  registerMeasuring,
  registerReading,
  registerReports,
  registerExchange,
  registerRevisions,
  registerAugment,
];

/** Runs one command and returns its exit status. */
export async function runCommandLine(args: string[]): Promise<number> {
  const program = new Command('rigbook')
    .description('A lab notebook for measuring models on your own machine. With no command it opens the app.')
    .version(rigbookVersion())
    .option('--notebook <file>', 'the notebook (default: notebook.sqlite in RIGBOOK_HOME)')
    .option('--host <url>', 'the Ollama server (default: OLLAMA_HOST, else the local one)')
    .option('--machine <name>', "this machine's name in reports; it is remembered")
    .option('--json', 'print one JSON value; progress and warnings go to stderr')
    .addOption(
      new Option('--progress <style>', 'how progress is shown').choices(['bar', 'lines', 'json', 'none']),
    )
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  let terminal: Terminal | undefined;
  const cli: Cli = { program, terminal: () => (terminal ??= openTerminal(program.opts<GlobalOptions>())) };
  for (const register of COMMAND_GROUPS) register(cli);
  try {
    await program.parseAsync(args, { from: 'user' });
    return terminal?.status ?? 0;
  } catch (error) {
    terminal?.endProgress();
    if (!(error instanceof CommanderError)) return reportFailure(error, args.includes('--json'));
    if (error.exitCode !== 0 && args.includes('--json')) {
      const problems = [{ message: error.message, remedy: 'See `rigbook --help`.' }];
      process.stdout.write(
        `${JSON.stringify({ error: { failure: 'bad-input', message: error.message, problems } })}\n`,
      );
    }
    return error.exitCode === 0 ? 0 : EXIT_STATUS['bad-input'];
  } finally {
    terminal?.context.close();
  }
}
