import type { Command } from 'commander';
import type { InputOf } from '../../../api/index.ts';
import { count } from '../../../base/lists.ts';
import { shortId } from '../../../base/short-id.ts';
import { createLocale, type Language } from '../../../document/locale.ts';
import { measuring, printResults } from '../results.ts';
import { collect, languageOption, pairs, type Cli, type Terminal } from '../terminal.ts';

export interface RunFlags {
  only?: string[];
  reason?: string;
  accept?: string[];
  serverMachine?: string;
  serverSetting?: Record<string, string>;
}

/** The options of every command that starts a run. */
export function withRunFlags(command: Command): Command {
  return withSmokeFlags(command)
    .option('--reason <text>', 'why a locked rig changed, or why a smoke error is accepted')
    .option('--accept <code>', 'measure despite this smoke error (repeatable; needs --reason)', collect)
    .option(
      '--server-setting <key=value>',
      'declare a server setting that no route reveals (repeatable)',
      pairs('OLLAMA_FLASH_ATTENTION=1'),
    );
}

export function runInputOf({
  only,
  reason,
  accept,
  serverMachine,
  serverSetting,
}: RunFlags): Omit<InputOf<'run'>, 'rig'> {
  return {
    only,
    reason,
    accept: accept?.flatMap((codes) => codes.split(',')),
    serverMachine,
    serverSettings: serverSetting,
  };
}

export async function runDemo(
  terminal: Terminal,
  options: { out?: string; lang?: Language } = {},
): Promise<void> {
  const results = await measuring(terminal, () => terminal.call('demo', options));
  const after = [{ type: 'paragraph' as const, text: `Report: ${results.report}` }];
  await printResults(terminal, results, { lang: options.lang, after });
}

export function registerMeasuring({ program, terminal }: Cli): void {
  program
    .command('demo')
    .description('measure the bundled study, offline, and write its report')
    .option('--out <dir>', 'where report.html goes (default: demo in RIGBOOK_HOME)')
    .addOption(languageOption())
    .action((options: { out?: string; lang?: Language }) => runDemo(terminal(), options));

  withSmokeFlags(program.command('smoke'))
    .description('try the rig on its subjects and report what is wrong with the rig')
    .argument('<rig>')
    .action(async (rig: string, { only, serverMachine }: RunFlags) => {
      const { call, print, fail, stopGently } = terminal();
      stopGently();
      const smoke = await call('smoke', { rig, only, serverMachine });
      if (!smoke.passed) fail(smoke.serverFailed ? 'unfinished' : 'refused');
      await print(smoke, () => {
        const errors = count(smoke.findings, ({ level }) => level === 'error');
        const found = `errors: ${errors}, warnings: ${smoke.findings.length - errors}`;
        const seconds = smoke.estimatedSeconds;
        const estimate =
          seconds === null ? '' : ` A run will take about ${createLocale('en').duration(seconds)}.`;
        return `Rig ${shortId(smoke.rigHash)} ${smoke.passed ? 'passed' : 'failed'} the smoke test (${found}).${estimate}`;
      });
    });

  withRunFlags(program.command('run'))
    .description('smoke-test a rig, lock it and measure')
    .argument('<rig>')
    .action(async (rig: string, flags: RunFlags) => {
      const { call } = terminal();
      await printResults(
        terminal(),
        await measuring(terminal(), () => call('run', { rig, ...runInputOf(flags) })),
      );
    });

  withRunFlags(program.command('screen'))
    .description('two requests to each model: does it answer without a tool, and ask for what is missing?')
    .argument('<models...>')
    .addOption(languageOption())
    .action(async (models: string[], { lang, ...flags }: RunFlags & { lang?: Language }) => {
      const results = await measuring(terminal(), () =>
        terminal().call('screen', { models, lang, ...runInputOf(flags) }),
      );
      await printResults(terminal(), results, { lang });
    });

  program
    .command('resume')
    .description('measure what a run lacks')
    .argument('<run>')
    .action(async (run: string) => {
      await printResults(terminal(), await measuring(terminal(), () => terminal().call('resume', { run })));
    });

  program
    .command('stop')
    .description('ask a run to stop; it can be resumed')
    .argument('<run>')
    .action(async (run: string) => {
      const stopped = await terminal().call('stop', { run });
      await terminal().print(stopped, () => `Asked run ${shortId(stopped.run)} to stop.`);
    });
}

function withSmokeFlags(command: Command): Command {
  return command
    .option('--only <subjects...>', 'measure only this part of the roster')
    .option('--server-machine <file>', '`rigbook machine --json` from the computer that serves the models');
}
