/** For each prompt, the keys of the rig that ask and grade it. */
import { readText } from '../../base/cell-values.ts';
import { type JsonObject, member, reached } from '../../base/json.ts';
import { at } from '../../base/lists.ts';
import { filled, namesIn } from '../../base/template.ts';
import { type Graded, judgeChecks, patternChecks } from './assertions.ts';
import { Columns } from './columns.ts';
import type { Conversion } from './config.ts';
import type { Messages, Prompt } from './prompts.ts';
import type { Script } from './script.ts';

export interface Setup extends Partial<Messages> {
  checks: JsonObject[];
}

export function setupsOf(
  prompts: readonly Prompt[],
  all: readonly Graded[],
  { script, parsesReplies }: { script: Script; parsesReplies: boolean },
  conversion: Conversion,
): { setups: Setup[]; rows: JsonObject[]; scripts: Record<string, string> } {
  const cases = all.map(({ test }) => test);
  const columns = new Columns(cases, conversion);
  columns.add(
    'description',
    cases.map(({ about }) => about.description ?? undefined),
  );
  const patterns = parsesReplies ? [] : patternChecks(all, columns);
  const judges = judgeChecks(all, columns);
  const layout = all.some(({ scripted }) => scripted.length > 0) && {
    assert: columns.add(
      'assert',
      all.map(({ scripted }) => scripted),
    ),
    test: columns.add(
      'test',
      all.map(({ overall, test }) => {
        const own = {
          ...overall,
          ...(script.reads.has('metadata') || script.reads.has('description') ? test.about : {}),
        };
        return Object.keys(own).length > 0 ? own : undefined;
      }),
    ),
    vars: columns.ofVars,
    parsesReplies,
  };
  const scripts: Record<string, string> = {};
  const setups = (prompts.length > 0 ? prompts : [null]).map((prompt, index): Setup => {
    const texts = (key: keyof Messages | 'whole'): string[] =>
      cases.map((one) => prompt?.asked.get(one)?.[key] ?? '');
    const [system, user] = (['system', 'prompt'] as const).map((key) =>
      prompt ? templateOf(prompt, key, texts(key), columns, conversion) : undefined,
    );
    const readsPrompt = script.reads.has('prompt');
    const file = readsPrompt && index > 0 ? `assertions-${index + 1}.js` : 'assertions.js';
    if (layout)
      scripts[file] ??= script.source({
        ...layout,
        prompt: readsPrompt ? columns.add('asked', texts('whole')) : null,
      });
    const checks = [
      ...patterns,
      ...(layout ? [{ name: 'assertions', script: file }] : []),
      ...judges([system, user].filter(Boolean).join('\n\n')),
    ];
    return { system, prompt: user, checks };
  });
  return { setups, rows: columns.rows, scripts };
}

/** The prompt's own template where it gives promptfoo's text in every row; otherwise a column with those texts. */
function templateOf(
  prompt: Prompt,
  key: keyof Messages,
  texts: string[],
  columns: Columns,
  { leave }: Conversion,
): string {
  const template = filled(prompt.written?.[key] ?? '', (name) => {
    const [first = '', ...steps] = name.split('.');
    return `{{${[readText(member(columns.ofVars, first) ?? first), ...steps].join('.')}}}`;
  });
  const names = namesIn(template);
  const valueIn = (row: JsonObject, name: string): ReturnType<typeof reached> =>
    reached(row, name.split('.'));
  const isKnown = (name: string): boolean =>
    Object.values(columns.ofVars).includes(name) ||
    columns.rows.every((row) => valueIn(row, name) !== undefined);
  const isAlike = (row: JsonObject, index: number): boolean =>
    filled(template, (name) => readText(valueIn(row, name))) === at(texts, index);
  if (names.every(isKnown) && columns.rows.every(isAlike)) return template;
  const column = columns.add(key, texts);
  leave(prompt.at, 'changed', [
    `A rig's template cannot say it, so its text for each test stands in the column "${column}". Changing a variable no longer changes it.`,
    `Eine Vorlage des Prüfstands kann ihn nicht ausdrücken; sein Text steht für jeden Test in der Spalte „${column}“. Eine geänderte Variable ändert ihn nicht mehr.`,
  ]);
  return `{{${column}}}`;
}
