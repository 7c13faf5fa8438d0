import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';
import { packagePath } from '../../main/install/layout.ts';

const eslint = new ESLint({ cwd: packagePath(), overrideConfig: tseslint.configs.disableTypeChecked });

test.each([
  ['protocols', 'if (rig.analysis.grader < 3) stop();', true],
  ['subjects', 'export function read(builder: number): void {}', true],
  ['protocols', 'if (rig.stimulus.builder === undefined) stop();', true],
  ['analysis', 'if (2 <= versionsOf(rig).builder) stop();', true],
  ['protocols', 'export const versions = { grader: 3, builder: 2 };', false],
  ['superseded', 'if (rig.analysis.grader < 3) stop();', false],
])('in %s, `%s` is refused: %s', async (folder, code, isRefused) => {
  const [{ messages }] = await eslint.lintText(code, { filePath: packagePath('main', folder, 'sample.ts') });
  expect(messages.filter(({ fatal }) => fatal)).toEqual([]);
  expect(messages.some(({ message }) => message.includes('main/superseded'))).toBe(isRefused);
});
