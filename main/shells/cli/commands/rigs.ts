import { badInput } from '../../../base/errors.ts';
import { hasErrors } from '../../../base/findings.ts';
import { shortId } from '../../../base/short-id.ts';
import { createLocale } from '../../../document/locale.ts';
import { machineFacts } from '../../../document/machine-facts.ts';
import { drawFinding } from '../draw.ts';
import type { Cli } from '../terminal.ts';

export function registerRigs({ program, terminal }: Cli): void {
  program
    .command('new')
    .description('write a starting rig into a folder; with no arguments, list the templates')
    .argument('[template]')
    .argument('[dir]')
    .action(async (template?: string, folder?: string) => {
      const { call, print } = terminal();
      if (template === undefined) {
        const templates = await call('templates', {});
        return print(templates, () => [
          { type: 'facts', items: templates.map((one) => [one.name, one.description]) },
        ]);
      }
      if (folder === undefined)
        throw badInput('The folder is missing.', `Give one: \`rigbook new ${template} my-study\`.`);
      const made = await call('newRig', { template, folder });
      return print(made, () => `Wrote ${made.rig}\nEdit it, then: rigbook run ${made.rig}`);
    });

  program
    .command('check')
    .description('validate a rig without any model')
    .argument('<rig>')
    .action(async (rig: string) => {
      const { call, print, printLine, fail, options } = terminal();
      const checked = await call('check', { rig });
      if (hasErrors(checked.findings)) fail('refused');
      if (!options.json) for (const finding of checked.findings) await printLine(drawFinding(finding));
      await print(checked, () => {
        const verdict = hasErrors(checked.findings) ? 'has errors' : 'is valid';
        const cells = createLocale('en').integer(checked.planned);
        const amended = checked.amendment
          ? '\nIt differs from the locked rig of its study, so `run` needs --reason.'
          : '';
        return `Rig ${shortId(checked.rigHash)} of "${checked.study}" (${cells} cells) ${verdict}.${amended}`;
      });
    });

  program
    .command('schema')
    .description('print the JSON Schema of rig files, for an outside editor')
    .action(async () => {
      const { call, printLine } = terminal();
      await printLine(JSON.stringify(await call('rigSchema', {}), null, 2));
    });

  program
    .command('machine')
    .description("this machine's fingerprint")
    .action(async () => {
      const { call, print } = terminal();
      const machine = await call('machine', {});
      await print(machine, () => [
        { type: 'facts', items: [['Machine', machine.name], ...machineFacts(createLocale('en'), machine)] },
      ]);
    });
}
