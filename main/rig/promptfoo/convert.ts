import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { stringify } from 'yaml';
import { badInput } from '../../base/errors.ts';
import type { RigPath } from '../../base/findings.ts';
import type { Json } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import type { Locale } from '../../document/locale.ts';
import { packagePath } from '../../install/layout.ts';
import { readTextFile } from '../files.ts';
import { parseYaml } from '../yaml-source.ts';
import { checksOf, SCRIPT } from './assertions.ts';
import { configSchema, type Conversion, leaveOthers } from './config.ts';
import { promptsOf } from './prompts.ts';
import { modelOf } from './providers.ts';
import { casesOf } from './tests.ts';

export interface NotCarried {
  /** Where it stands in promptfoo's files. */
  at: string;
  why: string;
}

/** A promptfoo configuration as the files of a rig. It runs nothing that the configuration names. */
export async function convertPromptfoo(
  file: string,
  { say }: Locale,
): Promise<{ files: Record<string, string>; notCarried: NotCarried[] }> {
  const config = parseYaml(readTextFile(file), file).validate(configSchema);
  const left = new Map<string, NotCarried>();
  const conversion: Conversion = {
    folder: dirname(resolve(file)),
    leave(path: RigPath, words) {
      const [place, why] = [
        path
          .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
          .join('')
          .slice(1),
        say(...words),
      ];
      left.set(place + why, { at: place, why });
    },
  };
  leaveOthers(config, [...Object.keys(configSchema.shape), '$schema'], [], conversion);
  leaveOthers(config.evaluateOptions, ['repeat', 'maxConcurrency'], ['evaluateOptions'], conversion);
  const models = (['providers', 'targets'] as const).flatMap((key) =>
    config[key].flatMap((provider, index) => modelOf(provider, [key, index], conversion) ?? []),
  );
  const prompts = promptsOf(config.prompts as Json | undefined, conversion);
  const [first] = prompts;
  if (!first)
    throw badInput(
      'None of its prompts can be carried over.',
      'Give one under `prompts` that is plain text with {{NAME}} for each variable.',
      { file },
    );
  if (models.length === 0)
    conversion.leave(
      ['providers'],
      ['None is left. Name your own under `models`.', 'Keiner ist übrig. Nennen Sie eigene unter `models`.'],
    );
  const { checks, rows } = checksOf(await casesOf(config.tests, config.defaultTest, conversion), conversion);
  const hasSystem = prompts.some(({ system }) => system !== '');
  const levels = uniquely(
    prompts.map(({ label }, index) => label?.replace(/[=,\s]+/g, '-') ?? `prompt-${index + 1}`),
  );
  const names = uniquely(models.map(({ name }) => name));
  const { repeat, maxConcurrency } = config.evaluateOptions;
  const rig = {
    rigbook: 1,
    kind: 'questions',
    study:
      config.description
        ?.toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, '-')
        .slice(0, 40)
        .replace(/^-|-$/g, '') || 'from-promptfoo',
    title: config.description,
    models:
      models.length === 0
        ? ['qwen3:8b']
        : models.map((model, index) => {
            const name = at(names, index);
            return {
              ...model,
              ...(name !== model.name && !model.openai && { model: model.model ?? model.name }),
              name,
            };
          }),
    passes: repeat,
    concurrency: maxConcurrency,
    system: first.system || undefined,
    prompt: first.prompt,
    vary:
      prompts.length > 1
        ? {
            prompt: Object.fromEntries(
              prompts.map(({ system, prompt }, index) => [
                at(levels, index),
                index === 0 ? {} : { ...(hasSystem && { system }), prompt },
              ]),
            ),
          }
        : undefined,
    data: [{ source: 'tests', format: 'jsonl', files: ['tests.jsonl'] }],
    checks,
  };
  const notCarried = [...left.values()];
  const remarks = notCarried.map(({ at: place, why }) => `# - ${`${place}: ${why}`.replace(/\s+/g, ' ')}\n`);
  const heading =
    remarks.length > 0
      ? say(
          '# Not carried over from promptfoo, or changed:\n',
          '# Aus promptfoo nicht übernommen oder geändert:\n',
        )
      : '';
  return {
    notCarried,
    files: {
      'rig.yaml': heading + remarks.join('') + stringify(rig, { aliasDuplicateObjects: false }),
      'tests.jsonl': rows
        .map((row, index) => `${JSON.stringify({ id: `test-${index + 1}`, ...row })}\n`)
        .join(''),
      ...(checks.some(({ script }) => script) && {
        [SCRIPT]: readFileSync(packagePath('resources/promptfoo', SCRIPT), 'utf8'),
      }),
    },
  };
}

function uniquely(names: readonly string[]): string[] {
  return names.map((name, index) => (names.indexOf(name) === index ? name : `${name}-${index + 1}`));
}
