/** `node scripts/promptfoo-examples.ts FOLDER`: how many of promptfoo's examples keep every assertion, and what stops the rest. */
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { messageOf } from '../main/base/errors.ts';
import { count, distinct } from '../main/base/lists.ts';
import { createLocale } from '../main/document/locale.ts';
import { lintRig } from '../main/rig/lint.ts';
import { loadRigFile } from '../main/rig/load.ts';
import { convertPromptfoo } from '../main/rig/promptfoo/convert.ts';

interface Example {
  name: string;
  hasChecks: boolean;
  /** Why it does not keep every test and assertion in a rig that loads. */
  obstacles: string[];
  losesPrompt: boolean;
}

/** These only follow from another loss. */
const CONSEQUENCE = /^None (is left|of its assertions)/;

async function converted(file: string, name: string): Promise<Example> {
  const folder = mkdtempSync(join(tmpdir(), 'rigbook-promptfoo-'));
  try {
    const { files, notCarried } = await convertPromptfoo(file, createLocale('en'), 'judge');
    const hasPrompt = !notCarried.some(({ at }) => at === 'prompts');
    const obstacles = notCarried
      .filter(({ loss }) => loss === 'assertion' || loss === 'test' || (loss === 'prompt' && !hasPrompt))
      .filter(({ why }) => !CONSEQUENCE.test(why))
      .map(({ loss, why }) => `${loss}: ${why}`);
    if (obstacles.length === 0) {
      for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text);
      const downloads = { home: folder, signal: new AbortController().signal, onDownload: (): void => {} };
      const errors = lintRig(await loadRigFile(folder, downloads)).filter(({ level }) => level === 'error');
      obstacles.push(...errors.map(({ code }) => `rig: ${code}`));
    }
    return {
      name,
      hasChecks: !/^checks: \[\]$/m.test(files['rig.yaml'] ?? ''),
      obstacles: distinct(obstacles),
      losesPrompt: notCarried.some(({ loss }) => loss === 'prompt'),
    };
  } catch (error) {
    return { name, hasChecks: false, obstacles: [`refused: ${messageOf(error)}`], losesPrompt: false };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [root] = process.argv.slice(2);
if (!root) throw new Error("Name the folder `examples` of a checkout of promptfoo's repository.");
const examples: Example[] = [];
for (const path of globSync('**/promptfooconfig.yaml', { cwd: root }).sort())
  if (!/red-?team/i.test(path) && !/^redteam:/m.test(readFileSync(join(root, path), 'utf8')))
    examples.push(await converted(join(root, path), dirname(path)));

const list = (title: string, some: readonly Example[]): void =>
  console.log(
    `${String(some.length).padStart(4)}  ${title}\n      ${some.map(({ name }) => name).join(' ')}`,
  );
const whole = examples.filter(({ obstacles }) => obstacles.length === 0);
const kept = whole.filter(({ hasChecks }) => hasChecks);
const stopped = examples.filter(({ obstacles }) => obstacles.length > 0);
console.log(`${examples.length} examples`);
list('have assertions, and keep every test and assertion in a rig that loads', kept);
list(
  'of these lose one of several prompts',
  kept.filter(({ losesPrompt }) => losesPrompt),
);
list(
  'have no assertions, and keep every test in a rig that loads',
  whole.filter(({ hasChecks }) => !hasChecks),
);
console.log(`${stopped.length} are stopped, some by several things:`);
distinct(stopped.flatMap(({ obstacles }) => obstacles))
  .map((why) => ({ why, some: stopped.filter(({ obstacles }) => obstacles.includes(why)) }))
  .sort((a, b) => b.some.length - a.some.length)
  .forEach(({ why, some }) =>
    list(`(${count(some, ({ obstacles }) => obstacles.length === 1)} alone) ${why}`, some),
  );
