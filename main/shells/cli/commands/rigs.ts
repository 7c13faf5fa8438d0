import { badInput } from '../../../base/errors.ts';
import { hasErrors } from '../../../base/findings.ts';
import { shortId } from '../../../base/short-id.ts';
import { machineFacts } from '../../../document/machine-facts.ts';
import { installationWords } from '../../../document/training-words.ts';
import { drawFinding } from '../draw.ts';
import type { Cli } from '../terminal.ts';

export function registerRigs({ program, terminal }: Cli): void {
  program
    .command('new')
    .description('write a starting rig into a folder; with no arguments, list the templates')
    .argument('[template]')
    .argument('[dir]')
    .option(
      '--from <promptfooconfig.yaml>',
      "convert promptfoo's configuration instead; the one argument is the folder (default: this one)",
    )
    .option('--judge <model>', 'with --from: the model in Ollama that grades llm-rubric and its kin')
    .action(
      async (
        template: string | undefined,
        folder: string | undefined,
        { from, judge }: { from?: string; judge?: string },
      ) => {
        const { call, print, locale } = terminal();
        const wrote = (rig: string): string =>
          locale.say(
            `Wrote ${rig}\nEdit it, then: rigbook run ${rig}`,
            `Geschrieben: ${rig}\nBearbeiten Sie die Datei, dann: rigbook run ${rig}`,
          );
        if (from !== undefined) {
          const made = await call('convertRig', {
            from,
            folder: folder ?? template ?? '.',
            judge,
            lang: locale.lang,
          });
          const left = made.remarks.map((remark) => `- ${remark}\n`).join('');
          const heading = locale.say('Not carried over, or changed:', 'Nicht übernommen oder geändert:');
          return print(made, () => (left && `${heading}\n${left}`) + wrote(made.rig));
        }
        if (judge !== undefined)
          throw badInput('--judge belongs to --from.', 'In a template, name the judge in the rig.');
        if (template === undefined) {
          const templates = await call('templates', {});
          return print(templates, () => [
            { type: 'facts', items: templates.map((one) => [one.name, one.description]) },
          ]);
        }
        if (folder === undefined)
          throw badInput('The folder is missing.', `Give one: \`rigbook new ${template} my-study\`.`);
        const made = await call('newRig', { template, folder });
        return print(made, () => wrote(made.rig));
      },
    );

  program
    .command('check')
    .description('validate a rig without any model')
    .argument('<rig>')
    .action(async (rig: string) => {
      const { call, print, printLine, fail, options, locale } = terminal();
      const { say, integer } = locale;
      const checked = await call('check', { rig });
      if (hasErrors(checked.findings)) fail('refused');
      if (!options.json)
        for (const finding of checked.findings) await printLine(drawFinding(finding, locale));
      await print(checked, () => {
        const verdict = hasErrors(checked.findings)
          ? say('has errors', 'hat Fehler')
          : say('is valid', 'ist gültig');
        const [rig, cells] = [shortId(checked.rigHash), integer(checked.planned)];
        const amended = checked.amendment
          ? say(
              '\nIt differs from the locked rig of its study, so `run` needs --reason.',
              '\nEr weicht vom festgeschriebenen Prüfstand seiner Studie ab, daher braucht `run` die Option --reason.',
            )
          : '';
        const installs = checked.installs.map((one) => `\n${installationWords(locale, one)}`).join('');
        return say(
          `Rig ${rig} of "${checked.study}" (${cells} cells) ${verdict}.${amended}${installs}`,
          `Prüfstand ${rig} von „${checked.study}“ (${cells} Zellen) ${verdict}.${amended}${installs}`,
        );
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
      const { call, print, locale } = terminal();
      const machine = await call('machine', {});
      await print(machine, () => [
        {
          type: 'facts',
          items: [[locale.say('Machine', 'Rechner'), machine.name], ...machineFacts(locale, machine)],
        },
      ]);
    });
}
