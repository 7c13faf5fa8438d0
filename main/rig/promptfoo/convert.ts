import { dirname, resolve } from 'node:path';
import { stringify } from 'yaml';
import { canonicalJson, type Json, type JsonObject } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import type { Locale } from '../../document/locale.ts';
import { resolveGeneration } from '../../subjects/chat/generation.ts';
import { readTextFile } from '../files.ts';
import { parseYaml } from '../yaml-source.ts';
import { gradedOf } from './assertions.ts';
import { type Config, configSchema, type Conversion, leaveOthers, type Loss, placeText } from './config.ts';
import { type Prompt, promptsOf } from './prompts.ts';
import { type Model, providersOf } from './providers.ts';
import { dereferenced, validated } from './references.ts';
import { Script } from './script.ts';
import { type Setup, setupsOf } from './setups.ts';
import { Templates } from './templates.ts';
import { casesOf } from './tests.ts';

export interface NotCarried {
  /** Where it stands in promptfoo's files. */
  at: string;
  loss: Loss;
  why: string;
}

export interface Converted {
  files: Record<string, string>;
  notCarried: NotCarried[];
  /** The same for a reader: each reason once, the gravest first. */
  remarks: string[];
}

const MOST_PLACES = 4;

/** A promptfoo configuration as the files of a rig. It runs no program that the configuration names. */
export async function convertPromptfoo(file: string, locale: Locale, judge?: string): Promise<Converted> {
  const left = new Map<string, NotCarried>();
  const conversion: Conversion = {
    file,
    folder: dirname(resolve(file)),
    templates: new Templates(),
    leave(path, loss, words) {
      const [place, why] = [placeText(path), locale.say(...words)];
      left.set(place + why, { at: place, loss, why });
    },
  };
  const written = parseYaml(readTextFile(file), file).validate(configSchema) as Json;
  const config = validated(configSchema, dereferenced(written, conversion.folder), [], conversion);
  leaveOthers(config, [...Object.keys(configSchema.shape), '$schema', 'assertionTemplates'], [], conversion);
  leaveOthers(config.evaluateOptions, ['repeat', 'maxConcurrency'], ['evaluateOptions'], conversion);
  const { models, parsesReplies } = providersOf(config, conversion);
  const [prompts, cases] = promptsOf(config.prompts, await casesOf(config, conversion), conversion);
  const script = new Script(conversion);
  const graded = gradedOf(cases, script, judge, conversion);
  const { setups, rows, scripts } = setupsOf(prompts, graded, { script, parsesReplies }, conversion);
  for (const [key, loss, { length }, where] of [
    ['providers', 'provider', models, '`models`'],
    ['prompts', 'prompt', prompts, '`prompt`'],
    ['tests', 'test', rows, '`data`'],
  ] as const)
    if (length === 0)
      conversion.leave([key], loss, [
        `None is left. Name your own under ${where}.`,
        `Keiner ist übrig. Nennen Sie eigene unter ${where}.`,
      ]);
  const notCarried = [...left.values()];
  const remarks = remarksOf(notCarried, locale);
  const heading = locale.say(
    'Not carried over from promptfoo, or changed:',
    'Aus promptfoo nicht übernommen oder geändert:',
  );
  const comment = remarks.length > 0 ? `# ${[heading, ...remarks].join('\n# - ')}\n` : '';
  const rig = stringify(rigOf(config, models, prompts, setups), {
    aliasDuplicateObjects: false,
    blockQuote: 'literal',
  });
  const lines = rows.map((row) => `${JSON.stringify(row)}\n`);
  return {
    notCarried,
    remarks,
    files: { 'rig.yaml': comment + rig, 'tests.jsonl': lines.join(''), ...scripts },
  };
}

function rigOf(config: Config, models: Model[], prompts: Prompt[], setups: Setup[]): object {
  const first = at(setups, 0);
  const names = uniquely(models.map(({ name }) => name));
  const levels = uniquely(
    prompts.map(({ label }, index) => label?.trim().replace(/[=,\s]+/g, '-') || `prompt-${index + 1}`),
  );
  const { repeat = 1, maxConcurrency } = config.evaluateOptions;
  const hasSeed = models.some(({ generation }) => 'seed' in (generation as JsonObject));
  const differences = (setup: Setup): object =>
    Object.fromEntries(
      Object.entries(setup).filter(
        ([key, value]) => canonicalJson(value) !== canonicalJson(first[key as keyof Setup]),
      ),
    );
  return {
    rigbook: 1,
    kind: 'questions',
    study:
      config.description
        ?.toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, '-')
        .slice(0, 40)
        .replace(/^-|-$/g, '') || 'from-promptfoo',
    title: config.description?.trim() || undefined,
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
    // For the models that the user adds: promptfoo would not hold them to our 512 tokens.
    generation: { num_predict: resolveGeneration().num_ctx },
    // promptfoo sends no seed of its own, so its repeats are fresh draws.
    ...(repeat > 1 && { passes: repeat, seeds: hasSeed ? undefined : 'per-pass' }),
    concurrency: maxConcurrency,
    system: first.system || undefined,
    prompt: first.prompt,
    vary:
      setups.length > 1
        ? {
            prompt: Object.fromEntries(setups.map((setup, index) => [at(levels, index), differences(setup)])),
          }
        : undefined,
    data: [{ source: 'tests', format: 'jsonl', files: ['tests.jsonl'] }],
    checks: first.checks,
  };
}

function remarksOf(notCarried: readonly NotCarried[], { say }: Locale): string[] {
  const titles: Record<Loss, string> = {
    prompt: say('Prompt left out', 'Prompt entfällt'),
    test: say('Test left out', 'Test entfällt'),
    assertion: say('Assertion left out', 'Prüfung entfällt'),
    provider: say('Provider left out', 'Provider entfällt'),
    changed: say('Changed', 'Geändert'),
    setting: say('Setting left out', 'Einstellung entfällt'),
  };
  return Object.entries(titles).flatMap(([kind, title]) =>
    [
      ...Map.groupBy(
        notCarried.filter(({ loss }) => loss === kind),
        ({ why }) => why,
      ),
    ].map(([why, alike]) => {
      const more = alike.length - MOST_PLACES;
      const places = alike
        .slice(0, MOST_PLACES)
        .map((one) => one.at)
        .join(', ');
      const rest = more > 0 ? say(` and ${more} more`, ` und ${more} weitere`) : '';
      return `${title} (${places}${rest}): ${why}`.replace(/[\s\p{Cc}]+/gu, ' ');
    }),
  );
}

function uniquely(names: readonly string[]): string[] {
  return names.map((name, index) => (names.indexOf(name) === index ? name : `${name}-${index + 1}`));
}
